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
          outputConstants_(outputConstantsOf(frame)) {
        screen.setMappedNormal(frame.mappedNormal);
        screen.constants.frame = static_cast<uint32_t>(scene.device().frameNumber());
        screen.reduceBy(step);
    }

    static gpu::SpecConstants outputConstantsOf(const ResolveFrame& frame) {
        const bool adds = frame.albedo.view != VK_NULL_HANDLE;
        return gpu::specConstant(SPEC_ADDS, adds) | gpu::specConstant(SPEC_SRGB_ALBEDO, adds && frame.albedoIsSrgb) |
               gpu::specConstant(SPEC_RELIEF, frame.mappedNormal.view != VK_NULL_HANDLE);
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
        result.specialise(outputConstants_)
            .writes(output_)
            .reads(albedo_, adds_ ? output_ : albedo_, screen.mappedNormal());
        return result;
    }

    const gpu::SharedSet& probes() const { return probes_; }
    uvec2 size() const { return screen.constants.size; }
    uvec2 samples() const { return screen.constants.reducedSize; }
    size_t sampleBytes() const { return sizeof(ScreenSample) * samples().x * samples().y; }

    view::Screen screen;

private:
    gpu::SharedSet scene_, probes_;
    gpu::Binding output_;
    bool adds_;
    gpu::Binding albedo_;
    gpu::SpecConstants outputConstants_;
};

} // namespace aglow::resolve
