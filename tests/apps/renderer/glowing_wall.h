// The scene of the tests of TAA and of motion vectors.
#pragma once

#include "support/support.h"

namespace aglow::tests {

/// A glowing object in front of a glowing wall at z = 0, where a pixel is 1/12 wide.
class GlowingWall : public testing::Test {
protected:
    static constexpr uvec2 size{48, 24};

    /// The object's radiance is the wall's plus `contrast` times `warm`.
    void build(const ModelMesh& object, float contrast) {
        Model model;
        assets::addObject(model, "wall", quad({-9, -9, 0}, {18, 0, 0}, {0, 18, 0}), {.emission = rgb(wall)});
        assets::addObject(model, "object", object, {.emission = rgb(wall + contrast * warm)});
        build(model);
    }

    void build(const Model& model) {
        camera.reset();
        setup.emplace(model, Gi::None);
        camera.emplace(setup->lighting, size);
    }

    /// A half plane whose edge lies 0.3 pixels into column 24.
    static ModelMesh edge() { return quad({-9, -9, 1e-4F}, {9 + 0.3F / 12, 0, 0}, {0, 18, 0}); }

    void moveObjectTo(const dvec3& origin) {
        orThrow(setup->scene.setTransform(setup->handles.instances[1], {.origin = toPosition(origin)}));
    }

    /// Runs frames, and returns the pixels of the last.
    std::vector<vec3> radiance(uint32_t count) {
        for (uint32_t frame = 0; frame < count; ++frame) {
            vulkan().frame([&](VkCommandBuffer commands) {
                setup->lighting.record(commands, eye);
                camera->record(commands, {{.eye = eye, .target = eye + forward, .fovDegrees = 90}});
            });
        }
        return pixelsOf(camera->downloadLinearImage(vulkan()));
    }

    /// Returns (pixel - wall) / warm, which in each channel should be the object's coverage times its contrast.
    std::vector<vec3> frames(uint32_t count) {
        std::vector<vec3> pixels = radiance(count);
        std::ranges::for_each(pixels, [&](vec3& pixel) { pixel = (pixel - wall) / warm; });
        return pixels;
    }

    const vec3 wall = 0.25F * cool;
    dvec3 eye{0, 0, 1};
    dvec3 forward{0, 0, -1};
    std::optional<TestScene> setup;
    std::optional<renderer::Renderer> camera;
};

} // namespace aglow::tests
