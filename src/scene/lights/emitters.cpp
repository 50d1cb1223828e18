#include "scene/lights/emitters.h"

namespace aglow::scene {
namespace {

// The part of the nodes' buffer that emitters may fill. The rest is for the local lights.
constexpr double maxFractionOfNodes = 0.75;

} // namespace

EmitterList::EmitterList(gpu::Device& device, LightBvhNodes& nodes, const Meshes& meshes, const Materials& materials,
                         const Instances& instances)
    : triangles(device, "scene.emitters"), device_(device), nodes_(nodes), meshes_(meshes), materials_(materials),
      instances_(instances), top_(nodes) {}

// The CPU does not know where a deforming mesh's triangles are.
bool EmitterList::glows(const InstanceData& instance) const {
    const MeshData& mesh = meshes_[instance.description.mesh];
    return materials_[instance.description.material].description.emission != Rgb{} &&
           (instance.flags & INDIRECT_RAY) == 0 && !mesh.deforms && !mesh.isArriving && mesh.triangleCount() != 0;
}

void EmitterList::markStale(uint32_t instance, bool isNew) noexcept {
    try {
        stale_[instance] |= isNew;
    } catch (const std::exception&) {
        allStale_ = true;
    }
}

void EmitterList::note(uint32_t instance, bool isNew) {
    const Material& material = materials_[instances_.at(instance)->description.material].description;
    if (!allStale_ && (material.emission != Rgb{} || listed_.contains(instance))) {
        markStale(instance, isNew);
    }
}

std::vector<float> EmitterList::textureMeansOf(const InstanceData& instance) const {
    const TextureUse& use = materials_[instance.description.material].description.emissiveTexture;
    const MeshGeometry& mesh = *meshes_[instance.description.mesh].geometry;
    std::vector<float> means(use.texture ? mesh.placeCount() : 0);
    const auto uv = [&](uint32_t vertex) { return mesh.emissiveUvs.empty() ? vec2(0) : mesh.emissiveUvs[vertex]; };
    if (use.texture) {
        mesh.forEachTriangle([&](uint32_t place) {
            const uvec3 corners = mesh.cornersAt(place);
            means[place] =
                materials_.luminanceOf(use.texture).meanOver({uv(corners.x), uv(corners.y), uv(corners.z)}, use);
        });
    }
    return means;
}

// Writes an instance's triangles where they now are, and returns their bounds. A triangle's intensity is its area times
// its mean luminance.
std::vector<LightBvh::Leaf> EmitterList::place(uint32_t instance, const Listed& listed, const dvec3& origin) {
    const InstanceData& data = *instances_.at(instance);
    const MeshData& mesh = meshes_[data.description.mesh];
    const Material& material = materials_[data.description.material].description;
    const dmat4 transform = relativeTo(data.worldFromMesh(), origin);
    const double handedness = glm::determinant(dmat3(transform)) < 0 ? -1 : 1;
    const std::span<Emitter> emitters = triangles.edit(listed.triangles);
    std::vector<LightBvh::Leaf> leaves;
    leaves.reserve(mesh.triangleCount());
    mesh.geometry->forEachTriangle([&](uint32_t i) {
        const Triangle t = mesh.geometry->triangleAt(i, transform);
        emitters[i] = {t.a, 2 * mesh.indices.range.first + i, t.b, instance, t.c, emitters[i].leaf};
        const dvec3 front = handedness * glm::cross(dvec3(t.b - t.a), dvec3(t.c - t.a));
        const double area = glm::length(front) / 2;
        const double power =
            area * luminance(toGlm(material.emission)) * (listed.textureMeans.empty() ? 1 : listed.textureMeans[i]);
        const auto intensity = static_cast<float>(std::min<double>(power, LightBounds::maxIntensity));
        leaves.push_back({{.box = boundsOfTriangle(t.a, t.b, t.c),
                           .axis = area > 0 ? vec3(front / (2 * area)) : vec3(0, 1, 0),
                           .coneRadians = material.doubleSided ? LightBounds::allDirections : 0,
                           .intensity = intensity,
                           .bouncedIntensity = intensity},
                          LIGHT_BVH_LEAF | (listed.triangles.first + i)});
    });
    updatedTriangles_ += leaves.size();
    return leaves;
}

// Returns whether the instance is listed now.
bool EmitterList::list(uint32_t instance, const dvec3& origin) {
    const InstanceData* data = instances_.at(instance);
    if (data == nullptr || !glows(*data)) {
        return false;
    }
    const MeshGeometry& geometry = *meshes_[data->description.mesh].geometry;
    const uint32_t count = geometry.triangleCount;
    if (2.0 * static_cast<double>(listedTriangles_ + count + listed_.size() + 1) >
        maxFractionOfNodes * static_cast<double>(nodes_.capacity())) {
        if (!std::exchange(hasWarned_, true)) {
            device_.log(LogLevel::Warning, "more triangles glow than this device can list, so some are found by chance "
                                           "alone, with more noise: let fewer or simpler meshes glow");
        }
        return false;
    }
    Listed& listed = listed_.try_emplace(instance, nodes_).first->second;
    listed.triangles = triangles.add(geometry.placeCount());
    listedTriangles_ += listed.triangleCount = count;
    listed.textureMeans = textureMeansOf(*data);
    listed.bvh.build(place(instance, listed, origin));
    uint32_t light = 0;
    geometry.forEachTriangle(
        [&](uint32_t place) { triangles.fill(listed.triangles)[place].leaf = listed.bvh.nodeOf(light++); });
    return true;
}

void EmitterList::unlist(uint32_t instance) {
    listedTriangles_ -= listed_.at(instance).triangleCount;
    triangles.release(listed_.at(instance).triangles);
    listed_.erase(instance);
}

void EmitterList::buildTop() {
    triangles.release(copies_);
    copies_ = triangles.add(listed_.size());
    const std::span<Emitter> copies = triangles.edit(copies_);
    std::vector<LightBvh::Leaf> leaves;
    for (auto& [instance, listed] : listed_) {
        copies[leaves.size()] = triangles.items()[listed.triangles.first];
        listed.lightInTop = static_cast<uint32_t>(leaves.size());
        leaves.push_back({listed.bvh.bounds(), listed.bvh.root()});
    }
    top_.build(leaves);
}

bool EmitterList::isAboutToBeListed() const {
    bool found = false;
    if (allStale_ && lease_.use_count() > 1) {
        instances_.forEach([&](uint32_t, const InstanceData& instance) { found |= glows(instance); });
    }
    return found;
}

void EmitterList::update(const dvec3& origin) {
    if (std::exchange(origin_, origin) != origin) {
        std::ranges::for_each(listed_, [&](const auto& entry) { markStale(entry.first, false); });
    }
    const bool isLeased = lease_.use_count() > 1;
    // If this throws, the next update begins again from nothing.
    bool needsNewTop = std::exchange(allStale_, true) || !isLeased;
    if (needsNewTop) {
        stale_.clear();
        while (!listed_.empty()) {
            unlist(listed_.begin()->first);
        }
        if (isLeased) {
            instances_.forEach([&](uint32_t instance, const InstanceData&) { list(instance, origin); });
        }
    }
    for (const auto& [instance, isNew] : std::exchange(stale_, {})) {
        const auto found = listed_.find(instance);
        if (found != listed_.end() && !isNew) {
            found->second.bvh.refitAll(place(instance, found->second, origin));
            top_.refit(found->second.lightInTop, found->second.bvh.bounds());
            continue;
        }
        if (found != listed_.end()) {
            unlist(instance);
            needsNewTop = true;
        }
        needsNewTop |= list(instance, origin);
    }
    if (needsNewTop || top_.hasDegraded()) {
        buildTop();
    }
    allStale_ = !isLeased;
}

void EmitterList::describe(SceneConstants& constants) const {
    constants.emitterRoot = top_.root();
    constants.firstEmitterCopy = copies_.first;
    constants.emitterCopyCount = copies_.count;
}

} // namespace aglow::scene
