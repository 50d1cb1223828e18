#include <aglow/rays.h>

#include "base/access.h"
#include "probes/field.h"
#include "rays/shaders.h"

namespace aglow {
namespace rays {
namespace {

#include <aglow/shaders/rays.glsl>

static_assert(sizeof(AglowTracedRay) == 32 && sizeof(AglowHit) == 64 && sizeof(AglowShadedRay) == 16,
              "applications rely on these");

constexpr uint32_t maxRays = 1U << 21U; // Their hits fit one storage buffer on any device.

} // namespace

/// The inside of a RayTracer.
class RayTracerImpl {
public:
    explicit RayTracerImpl(scene::SceneView scene) : scene_(std::move(scene)) {}

    void compile(const probes::Field* field) const {
        gpu::PipelineList pipelines;
        pipelines.add({&shaders::hits}, scene_.specConstants());
        if (field != nullptr) {
            pipelines.add({&shaders::radiance}, field->specConstants());
        }
        scene_.device().compile(pipelines);
    }

    /// Without a field it writes hits.
    void record(VkCommandBuffer commands, const probes::Field* field, const RayBatch& batch) {
        if (field != nullptr) {
            field->requireScene(scene_);
        }
        require(batch.rays != VK_NULL_HANDLE && batch.results != VK_NULL_HANDLE,
                "a RayBatch needs both of its buffers");
        require((batch.raysOffset | batch.resultsOffset) % gpu::bindingAlignment == 0,
                "a RayBatch's offsets must be multiples of 256");
        if (batch.count > maxRays) {
            throw Failure(ErrorCode::LimitExceeded, "a RayBatch holds at most 2,097,152 rays: record several");
        }
        gpu::Recorder recorder(scene_.device(), commands, "rays.upload");
        if (batch.count == 0) {
            return;
        }
        const size_t resultBytes = field != nullptr ? sizeof(AglowShadedRay) : sizeof(AglowHit);
        gpu::Pass pass = recorder.pass(field != nullptr ? shaders::radiance : shaders::hits);
        if (field != nullptr) {
            pass.uses(field->bindings());
        }
        pass.uses(scene_.bindings())
            .reads(gpu::Binding(
                VkDescriptorBufferInfo{batch.rays, batch.raysOffset, batch.count * sizeof(AglowTracedRay)}))
            .writes(gpu::Binding(VkDescriptorBufferInfo{batch.results, batch.resultsOffset, batch.count * resultBytes}))
            .constants(uvec2(batch.count, ++batchCount_))
            .run(batch.count);
    }

private:
    scene::SceneView scene_;
    uint32_t batchCount_ = 0;
};

} // namespace rays

Result<RayTracer> RayTracer::create(Scene& scene) {
    return guarded([&] { return RayTracer(std::make_shared<rays::RayTracerImpl>(scene::SceneView(scene))); });
}

Status RayTracer::compile(const Probes* probes) {
    return guarded([&] { impl_->compile(probes != nullptr ? implOf(*probes).get() : nullptr); });
}

Status RayTracer::recordHits(VkCommandBuffer commands, const RayBatch& batch) {
    return guarded([&] { impl_->record(commands, nullptr, batch); });
}

Status RayTracer::recordRadiance(VkCommandBuffer commands, const Probes& probes, const RayBatch& batch) {
    return guarded([&] { impl_->record(commands, implOf(probes).get(), batch); });
}

} // namespace aglow
