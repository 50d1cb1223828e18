// The denoiser's history, as the gather uses it.
#include "support/support.h"

namespace aglow::tests {
namespace {

using renderer::Aov;
using renderer::ViewParams;

constexpr uvec2 size(64, 64);
constexpr renderer::RendererOptions gathering{.taa = false, .resolve = {.gather = true, .gatherRays = size.x * size.y}};
const ViewParams fromAbove{{.eye = {0, 1, 0}, .target = dvec3(0), .up = {0, 0, -1}, .fovDegrees = 5}, Aov::Irradiance};

// A black floor under the edge of a black roof. So near the edge, half of the rays find the sky and the rest nothing.
Model underAnEdge() {
    Model model = floorOnly(4, {.albedo = grey(0)});
    assets::addObject(model, "roof", quad({0, 20, -4000}, {4000, 0, 0}, {0, 0, 8000}), {.albedo = grey(0)});
    return model;
}

float noiseOf(const std::vector<vec3>& light, const vec3& sky) {
    return relativeError(light, std::vector(light.size(), pi / 2 * sky)).g;
}

uint64_t gatherMemory() {
    uint64_t bytes = 0;
    for (const MemoryUse& use : vulkan().context().memoryUse()) {
        const std::string_view name = use.name;
        bytes +=
            name.starts_with("denoise.") || name.starts_with("cache.") || name.starts_with("resolve.") ? use.bytes : 0;
    }
    return bytes;
}

class DenoisedGather : public testing::Test {
protected:
    DenoisedGather() { orThrow(setup.scene.setSky({rgb(cool)})); }

    TestScene setup{underAnEdge(), Gi::Ddgi, {.spacing = 4000, .maxProbes = 512, .rayBudget = 4096}};
    TestCamera camera{setup, size, gathering};
};

// At 80 x 80 the budget also makes the pixels share rays.
TEST_F(DenoisedGather, KeepsItsHistoryAndItsMemoryWhenTheSizeChanges) {
    const float atFirst = noiseOf(camera.run(fromAbove, 1), cool);
    EXPECT_LT(noiseOf(camera.run(fromAbove, 96), cool), 0.4F * atFirst);
    const uint64_t memory = gatherMemory();
    EXPECT_GT(memory, 0U);
    for (const uint32_t side : {48U, 80U, 57U, 64U}) {
        camera.resize(uvec2(side));
        EXPECT_LT(noiseOf(camera.run(fromAbove, 1), cool), 0.4F * atFirst) << side;
        EXPECT_EQ(gatherMemory(), memory) << side;
    }
}

// The sky's mean over the channels stays the same.
TEST_F(DenoisedGather, FollowsAChangeOfColourAlone) {
    camera.advance(fromAbove, 64);
    const vec3 reversed(cool.b, cool.g, cool.r);
    orThrow(setup.scene.setSky({rgb(reversed)}));
    EXPECT_THAT(meanOf(camera.run(fromAbove, 15)), rgbWithin(pi / 2 * reversed, 0.03F * pi / 2 * largest(cool)));
}

} // namespace
} // namespace aglow::tests
