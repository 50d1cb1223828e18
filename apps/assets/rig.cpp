#include "assets/rig.h"

#include "assets/model.h"
#include "assets/tracks.h"
#include "assets/words.h"

#include <glm/gtc/matrix_transform.hpp>

namespace aglow::assets {
namespace {

ModelInstance transformed(ModelInstance part, const dmat4& worldFromNode) {
    part.worldFromMesh = worldFromNode * part.worldFromMesh;
    return part;
}

// A node that is scaled to nothing has no directions, so these two keep their own.
dvec3 turned(const dvec3& direction, const dmat4& worldFromNode) {
    return isInvertible(toTransform(worldFromNode)) ? dmat3(worldFromNode) * direction : direction;
}

ModelLight transformed(ModelLight part, const dmat4& worldFromNode) {
    Light& light = part.light;
    if (light.isArea()) { // It grows with its node, and keeps its intensity.
        const auto stretchAlong = [&](const vec3& axis) {
            return static_cast<float>(glm::length(dmat3(worldFromNode) * dvec3(axis)));
        };
        const vec3 direction = unitVector(light.direction);
        const vec3 widthAxis = unitVector(light.widthAxis);
        const float across = stretchAlong(glm::cross(direction, widthAxis));
        light.width *= stretchAlong(widthAxis);
        light.length *= light.kind == LightKind::Tube ? stretchAlong(direction) : across;
        light.radius *= std::sqrt(stretchAlong(widthAxis) * across);
        light.widthAxis = toVec3(turned(widthAxis, worldFromNode));
    }
    light.position = toPosition(transformPoint(worldFromNode, toGlm(light.position)));
    light.direction = toVec3(turned(toGlm(light.direction), worldFromNode));
    return part;
}

ModelCamera transformed(ModelCamera part, const dmat4& worldFromNode) {
    Viewpoint& view = part.viewpoint;
    const dvec3 forward = glm::normalize(turned(view.target - view.eye, worldFromNode));
    view.eye = transformPoint(worldFromNode, view.eye);
    view.target = view.eye + forward;
    view.up = turned(view.up, worldFromNode);
    return part;
}

void updateWorldTransform(std::vector<Node>& nodes, size_t index) {
    Node& node = nodes[index];
    const dmat4 own =
        glm::scale(glm::translate(node.matrix, node.translation) * glm::mat4_cast(node.rotation), node.scale);
    node.worldFromNode = index == 0 ? own : nodes[node.parent].worldFromNode * own;
}

void morph(const Shape::Target& target, float weight, ModelMesh& mesh) {
    const auto add = [&](const std::vector<vec3>& steps, std::vector<vec3>& values) {
        for (size_t i = 0; i < std::min(steps.size(), values.size()); ++i) {
            values[i] += weight * steps[i];
        }
    };
    add(target.positions, mesh.positions);
    add(target.normals, mesh.normals);
}

void skin(const Shape& shape, const std::vector<Node>& nodes, ModelMesh& mesh) {
    const dmat4 rootFromWorld = glm::inverse(nodes[0].worldFromNode);
    std::vector<mat4> joints;
    joints.reserve(shape.joints.size());
    for (const Shape::Joint& joint : shape.joints) {
        joints.emplace_back(rootFromWorld * nodes[joint.node].worldFromNode * joint.nodeFromMesh);
    }
    std::vector<mat4> blends(mesh.positions.size(), mat4(0));
    for (const Shape::Influence& influence : shape.influences) {
        blends[influence.vertex] += influence.weight * joints[influence.joint];
    }
    for (size_t i = 0; i < blends.size(); ++i) {
        // The matrix's last element holds the sum of the weights. A vertex without weights follows its own node.
        const mat4 blend =
            blends[i][3][3] > 0 ? blends[i] / blends[i][3][3] : mat4(rootFromWorld * nodes[shape.node].worldFromNode);
        mesh.positions[i] = blend * vec4(mesh.positions[i], 1);
        if (i < mesh.normals.size()) {
            mesh.normals[i] = mesh.normals[i] * glm::inverse(glm::mat3(blend));
        }
    }
}

void deform(const Shape& shape, Model& model) {
    ModelMesh& mesh = model.meshes[shape.mesh];
    mesh.positions = shape.rest.positions;
    mesh.normals = shape.rest.normals;
    const std::vector<double>& weights = model.rig.nodes[shape.node].weights;
    for (size_t i = 0; i < std::min(weights.size(), shape.targets.size()); ++i) {
        morph(shape.targets[i], static_cast<float>(weights[i]), mesh);
    }
    if (!shape.joints.empty()) {
        skin(shape, model.rig.nodes, mesh);
    }
}

void poseNodesAtStart(Rig& rig) {
    for (const Track& track : rig.tracks) {
        requireValid(track);
        play(track, 0, rig.nodes[track.node]);
    }
    std::erase_if(rig.tracks, isConstant);
    for (const Track& track : rig.tracks) {
        Node& node = rig.nodes[track.node];
        (track.property == Track::Property::Weights ? node.morphs : node.moves) = true;
        rig.seconds = std::max(rig.seconds, track.times.back());
    }
    for (size_t i = 0; i < rig.nodes.size(); ++i) {
        rig.nodes[i].moves |= rig.nodes[rig.nodes[i].parent].moves;
        updateWorldTransform(rig.nodes, i);
    }
}

// Returns the meshes that will change.
std::set<size_t> poseShapesAtStart(Model& model) {
    Rig& rig = model.rig;
    std::set<size_t> changing;
    for (Shape& shape : rig.shapes) {
        const ModelMesh& mesh = model.meshes[shape.mesh];
        for (const Shape::Influence& influence : shape.influences) {
            if (influence.vertex >= mesh.positions.size() || influence.joint >= shape.joints.size()) {
                throw std::runtime_error("a skin's index is past its joints or its vertices");
            }
        }
        shape.rest = {mesh.positions, mesh.normals};
        deform(shape, model);
        const auto moves = [&](const Shape::Joint& joint) { return rig.nodes[joint.node].moves; };
        if ((rig.nodes[shape.node].morphs && !shape.targets.empty()) || std::ranges::any_of(shape.joints, moves)) {
            changing.insert(shape.mesh);
        }
    }
    std::erase_if(rig.shapes, [&](const Shape& shape) { return !changing.contains(shape.mesh); });
    return changing;
}

template <typename Part>
std::vector<Mount<Part>> mount(std::vector<Part>& parts, const std::vector<Node>& nodes) {
    std::vector<Mount<Part>> moving;
    for (size_t i = 0; i < parts.size(); ++i) {
        const Node& node = nodes[parts[i].node];
        if (node.moves) {
            moving.push_back({i, parts[i]});
        }
        parts[i] = transformed(std::move(parts[i]), node.worldFromNode);
    }
    return moving;
}

template <typename Part>
void follow(const std::vector<Mount<Part>>& mounts, const std::vector<Node>& nodes, std::vector<Part>& parts) {
    for (const auto& [index, local] : mounts) {
        parts[index] = transformed(local, nodes[local.node].worldFromNode);
    }
}

} // namespace

void applyInitialPose(Model& model) {
    Rig& rig = model.rig;
    poseNodesAtStart(rig);
    const std::set<size_t> changing = poseShapesAtStart(model);
    for (ModelInstance& instance : model.instances) {
        instance.dynamic = rig.nodes[instance.node].moves || changing.contains(instance.mesh);
    }
    // Scaling a node to nothing is a common way to hide it.
    std::vector<std::string> singular;
    std::erase_if(model.instances, [&](const ModelInstance& instance) {
        const Node& node = rig.nodes[instance.node];
        const bool flattened = !node.moves && !isInvertible(toTransform(node.worldFromNode * instance.worldFromMesh));
        if (flattened) {
            singular.push_back('"' + instance.name + '"');
        }
        return flattened || model.meshes[instance.mesh].indices.empty();
    });
    if (!singular.empty()) {
        model.warnings.push_back("left out for having a singular transform: " + firstFew(singular));
    }
    rig.instances = mount(model.instances, rig.nodes);
    rig.lights = mount(model.lights, rig.nodes);
    rig.cameras = mount(model.cameras, rig.nodes);
}

void removeInstances(Model& model, const std::vector<bool>& flags) {
    std::vector<size_t> newIndex;
    for (ModelInstance& instance : std::exchange(model.instances, {})) {
        newIndex.push_back(model.instances.size());
        if (!flags[newIndex.size() - 1]) {
            model.instances.push_back(std::move(instance));
        }
    }
    std::erase_if(model.rig.instances, [&](const Mount<ModelInstance>& mount) { return flags[mount.index]; });
    for (Mount<ModelInstance>& mount : model.rig.instances) {
        mount.index = newIndex[mount.index];
    }
}

void pose(Model& model, double seconds) {
    Rig& rig = model.rig;
    for (const Track& track : rig.tracks) {
        play(track, seconds, rig.nodes[track.node]);
    }
    for (size_t i = 0; i < rig.nodes.size(); ++i) {
        if (rig.nodes[i].moves) {
            updateWorldTransform(rig.nodes, i);
        }
    }
    for (const Shape& shape : rig.shapes) {
        deform(shape, model);
    }
    follow(rig.instances, rig.nodes, model.instances);
    follow(rig.lights, rig.nodes, model.lights);
    follow(rig.cameras, rig.nodes, model.cameras);
}

void addClip(Rig& rig, std::vector<Track> clip) {
    const auto isTaken = [&](const Track& track) { return rig.driven.contains({track.node, track.property}); };
    if (std::ranges::none_of(clip, isTaken)) {
        for (Track& track : clip) {
            rig.driven.emplace(track.node, track.property);
            rig.tracks.push_back(std::move(track));
        }
    }
}

} // namespace aglow::assets
