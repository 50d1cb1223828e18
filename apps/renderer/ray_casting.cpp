#include "renderer/ray_casting.h"

#include <aglow/rays.h>

#include "gpu/recorder.h"
#include "scene/scene_view.h"

namespace aglow::renderer {
namespace {

using glm::uint;
#include <aglow/shaders/rays.glsl>

} // namespace

std::vector<std::optional<CastHit>> castRays(VulkanDevice& vulkan, Scene& scene, std::span<const CastRay> rays) {
    gpu::Device& device = scene::SceneView(scene).device();
    const gpu::Buffer input(device, "renderer.rays", rays.size() * sizeof(AglowTracedRay));
    const gpu::Buffer output(device, "renderer.rays", rays.size() * sizeof(AglowHit));
    const gpu::Buffer readback(device, "renderer.readback", output.size(), gpu::Memory::Readback);
    RayTracer tracer = orThrow(RayTracer::create(scene));
    vulkan.frame([&](VkCommandBuffer commands) {
        orThrow(scene.record(commands));
        std::vector<AglowTracedRay> traced;
        for (const CastRay& ray : rays) {
            traced.push_back({ray.origin - toGlm(scene.origin()), std::numeric_limits<float>::max(), ray.direction,
                              AGLOW_CAMERA_RAY});
        }
        gpu::Recorder(device, commands, "renderer.upload").upload(input, std::as_bytes(std::span(traced)));
        orThrow(tracer.recordHits(commands, {input.handle(), output.handle(), static_cast<uint32_t>(rays.size())}));
        gpu::Recorder(device, commands, "renderer.readback").copy(output, readback);
    });
    vulkan.waitUntilIdle();

    std::vector<std::optional<CastHit>> hits;
    for (const AglowHit& hit : readback.mapped<AglowHit>().first(rays.size())) {
        const CastHit found{dvec3(hit.position) + toGlm(scene.origin()), hit.normal, hit.distance, hit.instance,
                            hit.isBackFace != 0};
        hits.push_back(hit.distance >= 0 ? std::optional(found) : std::nullopt);
    }
    return hits;
}

} // namespace aglow::renderer
