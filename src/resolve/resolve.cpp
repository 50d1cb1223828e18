#include "base/access.h"
#include "probes/feedback.h"
#include "resolve/gather/gather.h"
#include "resolve/shaders.h"
#include "view/gbuffer_import.h"

namespace aglow {
namespace resolve {

/// The inside of a Resolve.
class ResolveImpl {
    scene::SceneView scene_; // First, so that the device outlives the buffers.

public:
    ResolveImpl(scene::SceneView scene, const ResolveOptions& options) : scene_(std::move(scene)) {
        setOptions(options);
    }

    void setOptions(const ResolveOptions& options) {
        require(options.gatherRays != 0, "gatherRays must not be 0");
        require(options.resolution == Resolution::Full || options.resolution == Resolution::Half,
                "there is no such Resolution");
        require(options.lookup == Lookup::Fast || options.lookup == Lookup::Exact, "there is no such Lookup");
        if (options.gather) {
            scene_.keepEmitterList();
        } else {
            gather_.reset();
        }
        options_ = options;
    }

    void compile(const probes::Field& field, const ResolveFrame& frame) {
        requireUsable(field);
        gpu::PipelineList pipelines;
        view::GBufferImport::listPipelines(pipelines, scene_, frame.gBuffer);
        const gpu::SpecConstants constants =
            field.specConstants() | lookupConstants() | Target::outputConstantsOf(frame);
        if (field.isBaked()) {
            pipelines.add({&shaders::mark}, constants);
        }
        if (options_.gather) {
            Gather::listPipelines(pipelines, field, frame);
        } else if (options_.resolution == Resolution::Full) {
            pipelines.add({&shaders::irradiance}, constants);
        } else {
            pipelines.add({&shaders::half_resolution, &shaders::upsample}, constants);
        }
        scene_.device().compile(pipelines);
    }

    void record(VkCommandBuffer commands, const probes::Field& field, probes::UsageFeedback* feedback,
                const ResolveFrame& frame) {
        requireUsable(field);
        Target target(scene_, field, frame,
                      options_.gather ? denoise::Denoiser::stepFor(frame.size, options_.gatherRays) : 2);
        gpu::Recorder recorder(scene_.device(), commands, "resolve.upload");
        import_.record(recorder, scene_, frame.camera, frame.gBuffer, scene::INDIRECT_RAY, target.screen);
        if (feedback != nullptr) {
            const uvec2 marks = ceilDiv(target.size(), MARK_STEP);
            target.pass(recorder, shaders::mark).writes(feedback->lastUsedFrames).run(marks.x, marks.y);
        }
        if (!options_.gather) {
            lookUp(recorder, target);
            return;
        }
        if (!gather_) {
            gather_.emplace(recorder, scene_, options_.gatherRays);
        }
        gather_->setMaxRays(recorder, scene_, options_.gatherRays);
        gather_->record(recorder, scene_, target, frame);
    }

private:
    void requireUsable(const probes::Field& field) const {
        field.requireScene(scene_);
        require(options_.lookup == Lookup::Fast || field.isBaked(), "the exact lookup needs PRT probes");
    }

    gpu::SpecConstants lookupConstants() const {
        return gpu::specConstant(SPEC_EXACT, options_.lookup == Lookup::Exact) |
               gpu::specConstant(SPEC_OCCLUSION, options_.occlusion) |
               gpu::specConstant(SPEC_MARKS_FALLBACKS, options_.marksFallbacks);
    }

    void lookUp(gpu::Recorder& recorder, const Target& target) {
        if (options_.resolution == Resolution::Full) {
            target.outputPass(recorder, shaders::irradiance)
                .specialise(lookupConstants())
                .run(target.size().x, target.size().y);
            return;
        }
        samples_.growTo(scene_.device(), "resolve.texels", target.sampleBytes());
        target.pass(recorder, shaders::half_resolution)
            .specialise(lookupConstants())
            .writes(samples_)
            .run(target.samples().x, target.samples().y);
        target.outputPass(recorder, shaders::upsample)
            .specialise(lookupConstants())
            .reads(samples_)
            .run(target.size().x, target.size().y);
    }

    ResolveOptions options_;
    view::GBufferImport import_;
    gpu::Buffer samples_;
    std::optional<Gather> gather_;
};

} // namespace resolve

Result<Resolve> Resolve::create(Scene& scene, const ResolveOptions& options) {
    return guarded([&] { return Resolve(std::make_shared<resolve::ResolveImpl>(scene::SceneView(scene), options)); });
}

Status Resolve::setOptions(const ResolveOptions& options) {
    return guarded([&] { impl_->setOptions(options); });
}

Status Resolve::compile(const Probes& probes, const ResolveFrame& frame) {
    return guarded([&] { impl_->compile(*implOf(probes), frame); });
}

Status Resolve::record(VkCommandBuffer commands, const Probes& probes, const ResolveFrame& frame) {
    return guarded([&] { impl_->record(commands, *implOf(probes), detail::Access::feedback(probes).get(), frame); });
}

} // namespace aglow
