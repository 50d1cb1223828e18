#pragma once

#include "support/device.h"
#include "support/models.h"

#include "renderer/renderer.h"

namespace aglow::tests {

using renderer::Gi;

/// A model on the device, with a technique that lights it and points at which to sample that light.
class TestScene {
public:
    TestScene(const Model& model, Gi gi, const DdgiOptions& options = {});
    /// Lit by PRT probes: the first bakes the model, and the second takes an existing bake.
    TestScene(const Model& model, const BakeOptions& baking, const PrtOptions& options = {});
    TestScene(const Model& model, const Bake& stored, const PrtOptions& options = {});
    TestScene(const TestScene&) = delete;
    TestScene& operator=(const TestScene&) = delete;
    ~TestScene();

    /// Sets the points that `run` samples, and moves the probes' focus to the first of them.
    void measureAt(std::vector<Point> points);

    /// Runs frames, and returns the indirect irradiance at each point after the last.
    std::vector<vec3> run(uint32_t frames);

    /// Runs frames until no probe is awake, and says whether that happened within `maxFrames`.
    bool settle(uint32_t maxFrames);

    /// Runs frames through a new camera, and returns its linear image.
    assets::FloatImage render(const renderer::ViewParams& viewParams, uvec2 size, uint32_t frames,
                              const renderer::RendererOptions& options = {});

    DdgiStatistics statistics() { return lighting.ddgi()->statistics(); }

    Prt& prt() { return *lighting.prt(); }

    Scene scene;
    assets::ModelHandles handles;
    std::optional<Bake> bake;
    renderer::Lighting lighting;
    dvec3 focus{0};

private:
    std::optional<renderer::PointSampler> sampler_;
};

/// A camera on a TestScene that keeps its temporal history from one call to the next.
class TestCamera {
public:
    TestCamera(TestScene& setup, uvec2 size, const renderer::RendererOptions& options = {})
        : setup_(setup), renderer_(setup.lighting, size, options) {}

    void resize(uvec2 size) { renderer_.resize(size); }

    /// Runs frames without waiting for them.
    void advance(const renderer::ViewParams& viewParams, uint32_t frames = 1);

    assets::FloatImage image() const { return renderer_.downloadLinearImage(vulkan()); } ///< Of the last frame.
    std::vector<vec3> pixels() const { return pixelsOf(image()); }

    /// Runs frames, and returns the pixels of the last.
    std::vector<vec3> run(const renderer::ViewParams& viewParams, uint32_t frames) {
        advance(viewParams, frames);
        return pixels();
    }

private:
    TestScene& setup_;
    renderer::Renderer renderer_;
};

/// Few probes, so that lavapipe is quick.
DdgiOptions coarseDdgi(float spacing);
BakeOptions coarseBake(float spacing);
TestScene coarseScene(const Model& model, Gi gi, float spacing);

} // namespace aglow::tests
