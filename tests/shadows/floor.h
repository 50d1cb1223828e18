// A strip of floor under the edge of a roof, on which the tests of shadows measure.
#pragma once

#include "support/images.h"

namespace aglow::tests {

constexpr uvec2 strip(64, 16);
constexpr float stripWidth = 1.5F;

// A floor, and a roof over all of it that has x < 0.
inline Model edgeAt(float height, const Material& roof = {}) {
    Model model;
    assets::addObject(model, "floor", quad({-4, 0, -4}, {0, 0, 8}, {8, 0, 0}), {});
    assets::addObject(model, "roof", quad({-4, height, -4}, {0, 0, 8}, {4, 0, 0}), roof);
    return model;
}

// A ridge along Z, 1 high at x = 5, whose shading normals all point up. Beside it the ground has waves of this height.
inline Model ridgeAndGround(float waves) {
    ModelMesh ridge;
    assets::addSheet(ridge, {2, 1}, [](vec2 p) { return vec3(10 * p.x, 1 - std::abs(2 * p.x - 1), 9 - 18 * p.y); });
    for (size_t i = 0; i < ridge.normals.size(); ++i) {
        ridge.normals[i] = glm::normalize(vec3(0.002F * (ridge.positions[i].x - 5), 1, 0));
    }
    ModelMesh ground;
    assets::addSheet(ground, {8, 1},
                     [&](vec2 p) { return vec3(8 * p.x - 8, waves * std::sin(9 * p.x), 9 - 18 * p.y); });
    Model model;
    assets::addObject(model, "ridge", ridge, {});
    assets::addObject(model, "ground", ground, {});
    return model;
}

inline float xOfColumn(size_t column) {
    return stripWidth * ((static_cast<float>(column) + 0.5F) / strip.x - 0.5F);
}

// A strip of the floor across the roof's edge, from straight above, with depths as a rasteriser gives them.
class Floor {
public:
    explicit Floor(TestScene& setup, const ShadowOptions& options = {})
        : shadows(orThrow(Shadows::create(setup.scene, options))), setup_(setup) {
        frame = {cameraAbove(0.5, stripWidth), {strip.x, strip.y}, depth_.view(), {}, output_.view()};
    }

    // The mean of each column over some frames. A visibility mask has the same value in all three channels.
    template <typename Record>
    std::vector<vec3> columns(uint32_t frames, const Record& record) {
        std::vector<vec3> sums(strip.x, vec3(0));
        for (uint32_t i = 0; i < frames; ++i) {
            vulkan().frame([&](VkCommandBuffer commands) {
                orThrow(setup_.scene.record(commands));
                orThrow(record(commands));
            });
            for (size_t pixel = 0; const vec3& value : output_.colors()) {
                sums[pixel++ % strip.x] += value / static_cast<float>(frames * strip.y);
            }
        }
        return sums;
    }

    std::vector<vec3> sunColumns(uint32_t frames = 16) {
        return columns(frames, [&](VkCommandBuffer commands) { return shadows.record(commands, frame); });
    }

    std::vector<vec3> lampColumns(uint32_t frames = 1) {
        return columns(frames, [&](VkCommandBuffer commands) { return shadows.recordLamps(commands, frame); });
    }

    Shadows shadows;
    ShadowFrame frame;

private:
    TestScene& setup_;
    TestImage depth_{strip, std::vector(size_t{strip.x} * strip.y, 0.5F)};
    TestImage output_{strip};
};

// The mean absolute error of the worst channel, as a fraction of the `unshadowed` value. In an exact penumbra of
// `radius`, visibility is the fraction of the light's disc that the roof's edge leaves uncovered.
inline float penumbraError(const std::vector<vec3>& columns, float radius, const vec3& unshadowed = vec3(1)) {
    std::vector<vec3> errors;
    for (size_t i = 0; i < columns.size(); ++i) {
        const auto visibility = static_cast<float>(discFractionBeyond(-xOfColumn(i) / radius));
        errors.push_back(glm::abs(columns[i] / unshadowed - visibility));
    }
    return largest(meanOf(errors));
}

} // namespace aglow::tests
