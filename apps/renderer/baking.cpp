#include "renderer/baking.h"

#include "base/failure.h"

namespace aglow::renderer {

BakeProgress runBakeStep(VulkanDevice& vulkan, Scene& scene, Baker& baker) {
    std::optional<Result<BakeProgress>> step; // The scene's commands are submitted even if the step fails.
    vulkan.frame([&](VkCommandBuffer commands) {
        orThrow(scene.record(commands));
        step = baker.record(commands);
    });
    vulkan.waitUntilIdle();
    return orThrow(*step);
}

Bake bake(VulkanDevice& vulkan, Scene& scene, const BakeOptions& options, const std::function<void(float)>& progress) {
    Baker baker = orThrow(Baker::create(scene, options));
    for (BakeProgress step; !step.finished;) {
        step = runBakeStep(vulkan, scene, baker);
        if (progress) {
            progress(step.share);
        }
    }
    return orThrow(baker.result());
}

} // namespace aglow::renderer
