#include "renderer/capacity.h"

#include "base/access.h"
#include "base/failure.h"
#include "gpu/device.h"
#include "scene/records.h"

#include <fmt/format.h>

namespace aglow::renderer {

Scene createSceneFor(const assets::Model& model, Context& context, uint64_t reservedTriangles) {
    const uint64_t rowBytes = implOf(context)->maxBufferBytes(gpu::Memory::Rows);
    const auto requireRoom = [&](uint64_t count, uint64_t maxCount, const char* noun, const char* advice) {
        if (count > maxCount) {
            throw Failure(ErrorCode::LimitExceeded, fmt::format("it has {} {}, and the limit on this device is {}: {}",
                                                                count, noun, maxCount, advice));
        }
    };
    std::vector<bool> isCounted(model.meshes.size());
    uint64_t triangles = 0;
    uint64_t vertices = 0;
    for (const assets::ModelInstance& instance : model.instances) {
        if (const assets::ModelMesh& mesh = model.meshes[instance.mesh]; !isCounted[instance.mesh]) {
            isCounted[instance.mesh] = true;
            triangles += mesh.indices.size() / 3;
            vertices += mesh.positions.size() + std::max(mesh.emissiveUvs.size(), mesh.tangents.size());
        }
    }
    requireRoom(triangles, 2 * rowBytes / sizeof(bvh::Quad), "distinct triangles",
                "decimate it, instance what repeats");
    requireRoom(vertices, rowBytes / sizeof(scene::Vertex), "vertices", "decimate it, weld its vertices");
    requireRoom(model.instances.size(),
                implOf(context)->maxBufferBytes(gpu::Memory::Gpu) / sizeof(scene::InstanceRecord), "instances",
                "join small objects");
    SceneOptions options = assets::sceneOptionsFor(model);
    options.reservedTriangles = reservedTriangles;
    return orThrow(Scene::create(context, options));
}

uvec2 checkedImageSize(uvec2 size) {
    constexpr uint64_t maxPixels = 36'000'000; // Enough for 8K, at which the renderer's images take 5 to 8 GB.
    if (uint64_t{size.x} * size.y > maxPixels) {
        throw Failure(ErrorCode::LimitExceeded, "a picture has at most 36 million pixels: give a smaller --size");
    }
    return size;
}

} // namespace aglow::renderer
