// FBX, as Assimp reads it: its nodes, and what hangs on them.
#include "assets/fbx_animation.h"
#include "assets/fbx_import.h"
#include "assets/fbx_materials.h"
#include "assets/fbx_nodes.h"
#include "assets/files.h"
#include "assets/loaders.h"
#include "assets/size_limits.h"

#include <assimp/version.h>
#include <glm/gtc/color_space.hpp>

#include <numbers>

namespace aglow::assets {
namespace {

ModelMesh meshOf(const aiMesh& source) {
    ModelMesh mesh;
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
        mesh.positions.push_back(vectorOf(source.mVertices[i]));
        if (source.HasNormals()) {
            mesh.normals.push_back(vectorOf(source.mNormals[i]));
        }
        if (source.HasTextureCoords(0)) {
            mesh.uvs.emplace_back(source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y);
        }
        if (source.HasVertexColors(0)) {
            mesh.colors.push_back(glm::convertSRGBToLinear(glm::make_vec4(&source.mColors[0][i].r)));
        }
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices == 3) {
            mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
        }
    }
    return mesh;
}

// FBX says which way is up, and how many centimetres a unit has.
dmat4 metresFromFile(const aiScene& scene) {
    dmat3 rows(1);
    float centimetres = 100;
    if (scene.mMetaData != nullptr) {
        for (int row = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
            int32_t axis = row;
            int32_t sign = 1;
            scene.mMetaData->Get(name, axis);
            scene.mMetaData->Get(name + "Sign", sign);
            rows[row++] = dmat3(sign)[std::clamp(axis, 0, 2)];
        }
        scene.mMetaData->Get("UnitScaleFactor", centimetres);
    }
    return {glm::transpose(rows) * (centimetres / 100.0)};
}

// FBX's area lights are a square or a sphere, one unit across, that their node scales. A sphere is read as a disc,
// unless it is stretched into a rod. `light` comes as a point light of the same power.
Light areaLightOf(Light light, bool isRound, const dmat4& worldFromNode) {
    constexpr double minTubeAspect = 3;
    const dvec3 scales(glm::length(dvec3(worldFromNode[0])), glm::length(dvec3(worldFromNode[1])),
                       glm::length(dvec3(worldFromNode[2])));
    const int axis = longestAxis(scales);
    const bool isRod = scales[axis] > minTubeAspect * std::max(scales[(axis + 1) % 3], scales[(axis + 2) % 3]);
    light.kind = !isRound ? LightKind::Rectangle : isRod ? LightKind::Tube : LightKind::Disc;
    light.radius = isRound ? 0.5F : 0;
    if (light.kind == LightKind::Tube) {
        light.direction = toVec3(dmat3(1)[axis]);
        light.widthAxis = toVec3(dmat3(1)[(axis + 1) % 3]);
    }
    // For each unit of intensity a point gives 4 pi of power, a flat light pi, and a tube pi^2.
    light.intensity =
        toRgb(toGlm(light.intensity) * (light.kind == LightKind::Tube ? 4 * std::numbers::inv_pi_v<float> : 4));
    return light;
}

// FBX gives no unit of light. These are Blender's: watts for a lamp, and irradiance for a sun.
Light lightOf(const aiLight& source, const FbxNode& node, const dmat4& worldFromNode) {
    const bool isSun = source.mType == aiLightSource_DIRECTIONAL;
    const aiColor3D color = source.mColorDiffuse * (isSun ? 1 : std::numbers::inv_pi_v<float> / 4);
    Light light{.kind = isSun ? LightKind::Directional : LightKind::Point,
                .intensity = {color.r, color.g, color.b},
                .direction = {0, -1, 0}};
    if (source.mType == aiLightSource_SPOT) {
        light.kind = LightKind::Spot;
        light.outerConeRadians = std::clamp(source.mAngleOuterCone / 2, 1e-3F, std::numbers::pi_v<float> / 2);
        light.innerConeRadians = std::clamp(source.mAngleInnerCone / 2, 0.0F, light.outerConeRadians);
    } else if (!isSun && source.mType != aiLightSource_POINT) {
        return areaLightOf(light, node.hasRoundLight, worldFromNode);
    }
    return light;
}

// In its node's space, an FBX camera looks along X.
Viewpoint viewpointOf(const aiCamera& camera) {
    const bool isHalved = std::pair(aiGetVersionMajor(), aiGetVersionMinor()) >= std::pair(5U, 3U);
    const double halfHeight =
        std::tan(camera.mHorizontalFOV / (isHalved ? 1.0 : 2.0)) / (camera.mAspect > 0 ? camera.mAspect : 1);
    const double degrees = glm::degrees(2 * std::atan(halfHeight));
    return {.eye = {0, 0, 0}, .target = {1, 0, 0}, .fovDegrees = degrees > 0 ? degrees : Viewpoint().fovDegrees};
}

class FbxNodeReader {
public:
    FbxNodeReader(const aiScene& scene, std::vector<FbxNode> own, Model& model)
        : scene_(scene), own_(std::move(own)), model_(model) {}

    void readAll() {
        model_.rig.nodes[0].matrix = metresFromFile(scene_);
        const std::vector<const aiNode*> nodes = readTree();
        for (size_t rigIndex = 1; const aiNode* node : nodes) {
            instanceLimit.require(model_.instances.size() + node->mNumMeshes);
            for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
                if (states_[rigIndex].isVisible) {
                    readObject(*scene_.mMeshes[mesh], rigIndex);
                }
            }
            model_.hiddenObjects += node->mNumMeshes != 0 && !states_[rigIndex].isVisible ? 1 : 0;
            ++rigIndex;
        }
        for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) {
            if (const size_t node = names_[light->mName.C_Str()]; states_[node].isVisible) {
                model_.lights.push_back(
                    {lightOf(*light, states_[node], worldFromNode(node)), light->mName.C_Str(), node});
            }
        }
        for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) {
            model_.cameras.push_back({camera->mName.C_Str(), viewpointOf(*camera), names_[camera->mName.C_Str()]});
        }
        readAnimations(scene_, names_, model_.rig);
    }

private:
    dmat4 worldFromNode(size_t node) const {
        dmat4 matrix(1);
        for (; node != 0; node = model_.rig.nodes[node].parent) {
            matrix = model_.rig.nodes[node].matrix * matrix;
        }
        return model_.rig.nodes[0].matrix * matrix;
    }

    std::vector<const aiNode*> readTree() {
        std::vector<const aiNode*> order;
        for (std::vector<std::pair<const aiNode*, size_t>> waiting{{scene_.mRootNode, 0}}; !waiting.empty();) {
            const auto [node, parent] = waiting.back();
            waiting.pop_back();
            order.push_back(node);
            names_[node->mName.C_Str()] = order.size();
            // From version 5.4 on, Assimp puts the file's axes into its root. `metresFromFile` has them already.
            const dmat4 matrix = node == scene_.mRootNode ? dmat4(1) : matrixOf(node->mTransformation);
            model_.rig.nodes.push_back({node->mName.C_Str(), parent, matrix});
            states_.push_back(stateOf(*node));
            for (unsigned child = node->mNumChildren; child-- > 0;) {
                waiting.emplace_back(node->mChildren[child], order.size());
            }
        }
        return order;
    }

    // Assimp keeps the order of the file's nodes. It adds a root, and helpers for pivots, and numbers repeated names.
    FbxNode stateOf(const aiNode& node) {
        const std::string_view name = node.mName.C_Str();
        const bool isOwn = &node != scene_.mRootNode && name.find("_$AssimpFbx$") == std::string_view::npos;
        return isOwn && nextOwn_ < own_.size() ? std::move(own_[nextOwn_++]) : FbxNode();
    }

    // Nodes share a mesh, unless each may bend it in its own way.
    void readObject(const aiMesh& source, size_t rigIndex) {
        const bool bends = source.HasBones() || source.mNumAnimMeshes != 0;
        const auto [entry, isNew] = meshes_.try_emplace({&source, bends ? rigIndex : 0}, model_.meshes.size());
        Node& node = model_.rig.nodes[rigIndex];
        if (isNew) {
            triangleLimit.require(triangles_ += source.mNumFaces);
            model_.meshes.push_back(meshOf(source));
        }
        if (isNew && bends) {
            Shape& shape = model_.rig.shapes.emplace_back(shapeOf(source, names_));
            shape.mesh = entry->second;
            shape.node = rigIndex;
            node.weights.clear();
            for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
                node.weights.push_back(states_[rigIndex].shapeWeights[target->mName.C_Str()]);
            }
        }
        model_.instances.push_back(
            {node.name, entry->second, source.mMaterialIndex, dmat4(1), source.HasBones() ? 0 : rigIndex});
    }

    const aiScene& scene_;
    std::vector<FbxNode> own_;
    size_t nextOwn_ = 0;
    Model& model_;
    std::vector<FbxNode> states_{FbxNode()}; // By a node's index in the rig.
    NodeNames names_;
    std::map<std::pair<const aiMesh*, size_t>, size_t> meshes_;
    uint64_t triangles_ = 0;
};

} // namespace

void loadFbx(const std::filesystem::path& path, References& references, Model& model) {
    const std::string bytes = readText(path); // Binary data begins with no byte-order mark, and passes unchanged.
    std::vector<FbxNode> nodes = nodesOf(parseFbxRecords(bytes));
    const std::shared_ptr<const aiScene> scene = importFbx(bytes);
    readMaterials(*scene, references, model);
    FbxNodeReader(*scene, std::move(nodes), model).readAll();
}

} // namespace aglow::assets
