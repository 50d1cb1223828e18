#include "base/access.h"
#include "probes/feedback.h"
#include "resolve/gather/gather.h"
#include "resolve/shaders.h"

namespace aglow {
namespace resolve {

/// The inside of a Resolve.
class ResolveImpl {
    scene::SceneView scene_; // First, so that the device outlives the buffers.

public:
    ResolveImpl(scene::SceneView scene, const ResolveOptions& options) : scene_(std::move(scene)), options_(options) {
        require(options.gatherRays != 0, "gatherRays must not be 0");
    }

    void record(VkCommandBuffer commands, const probes::Field& field, probes::UsageFeedback* feedback,
                const ResolveFrame& frame) {
        require(field.scene().isSameScene(scene_), "these probes belong to another Scene");
        const Target target(scene_, field, frame,
                            options_.gather ? denoise::Denoiser::stepFor(frame.size, options_.gatherRays) : 2);
        require(options_.lookup == Lookup::Fast || field.isBaked(), "the exact lookup needs baked probes");
        gpu::Recorder recorder(scene_.device(), commands, "resolve.upload");
        if (feedback != nullptr) {
            const uvec2 marks = (target.size() + MARK_STEP - 1U) / MARK_STEP;
            target.pass(recorder, shaders::mark).writes(feedback->lastUsedFrames).run(marks.x, marks.y);
        }
        if (!options_.gather) {
            lookUp(recorder, target);
            return;
        }
        if (!gather_) {
            gather_.emplace(recorder, scene_, options_.gatherRays);
        }
        gather_->record(recorder, scene_, target, frame);
    }

private:
    void lookUp(gpu::Recorder& recorder, const Target& target) {
        const gpu::SpecConstants exact = gpu::specConstant(SPEC_EXACT, options_.lookup == Lookup::Exact);
        const gpu::SpecConstants occlusion = gpu::specConstant(SPEC_OCCLUSION, options_.occlusion);
        if (options_.resolution == Resolution::Full) {
            target.outputPass(recorder, shaders::irradiance)
                .specialise(exact)
                .specialise(occlusion)
                .run(target.size().x, target.size().y);
            return;
        }
        samples_.growTo(scene_.device(), "resolve.texels", target.sampleBytes());
        target.pass(recorder, shaders::half_resolution)
            .specialise(exact)
            .writes(samples_)
            .run(target.samples().x, target.samples().y);
        target.outputPass(recorder, shaders::upsample)
            .specialise(exact)
            .specialise(occlusion)
            .specialise(gpu::specConstant(SPEC_MARKS_FALLBACKS, options_.marksFallbacks))
            .reads(samples_)
            .run(target.size().x, target.size().y);
    }

    ResolveOptions options_;
    gpu::Buffer samples_;
    std::optional<Gather> gather_;
};

} // namespace resolve

Result<Resolve> Resolve::create(Scene& scene, const ResolveOptions& options) {
    return guarded([&] {
        return Resolve(std::make_shared<resolve::ResolveImpl>(
            options.gather ? scene::SceneView::withEmitterList(scene) : scene::SceneView(scene), options));
    });
}

Status Resolve::record(VkCommandBuffer commands, const Probes& probes, const ResolveFrame& frame) {
    return guarded([&] { impl_->record(commands, *implOf(probes), detail::Access::feedback(probes).get(), frame); });
}

} // namespace aglow
