#pragma once

#include <aglow/resolve.h>

#include "probes/field.h"
#include "resolve/records.h"
#include "view/screen.h"

namespace aglow::resolve {

/// One frame's images and probes, checked, and the passes that begin with them.
class Target {
public:
    Target(const scene::SceneView& scene, const probes::Field& field, const ResolveFrame& frame, uint32_t step)
        : screen(scene, frame), scene_(scene.bindings()), probes_(field.bindings()),
          output_(view::Screen::target(frame.output, "output")), adds_(frame.albedo.view != VK_NULL_HANDLE),
          albedo_(gpu::bindingOf(adds_ ? frame.albedo : frame.depth, "albedo")),
          hasRelief_(frame.mappedNormal.view != VK_NULL_HANDLE),
          mappedNormal_(gpu::bindingOf(hasRelief_ ? frame.mappedNormal : frame.depth, "mapped normal")) {
        screen.constants.frame = static_cast<uint32_t>(scene.device().frameNumber());
        screen.reduceBy(step);
    }

    /// Its bindings begin as resolve/pixels.glsl has them.
    gpu::Pass pass(gpu::Recorder& recorder, const gpu::Shader& shader) const {
        gpu::Pass result = screen.pass(recorder, shader);
        result.uses(scene_).uses(probes_);
        return result;
    }

    /// They go on as resolve/output.glsl has them.
    gpu::Pass outputPass(gpu::Recorder& recorder, const gpu::Shader& shader) const {
        gpu::Pass result = pass(recorder, shader);
        result.specialise(gpu::specConstant(SPEC_ADDS, adds_))
            .specialise(gpu::specConstant(SPEC_RELIEF, hasRelief_))
            .writes(output_)
            .reads(albedo_, adds_ ? output_ : albedo_, mappedNormal_);
        return result;
    }

    uvec2 size() const { return screen.constants.size; }
    uvec2 samples() const { return screen.constants.reducedSize; }
    size_t sampleBytes() const { return sizeof(ScreenSample) * samples().x * samples().y; }

    view::Screen screen;

private:
    gpu::SharedSet scene_, probes_;
    gpu::Binding output_;
    bool adds_;
    gpu::Binding albedo_;
    bool hasRelief_;
    gpu::Binding mappedNormal_;
};

} // namespace aglow::resolve
