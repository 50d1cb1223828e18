// An application's own rays.
#include "support/support.h"

#include "base/access.h"

#include <aglow/rays.h>

namespace aglow::tests {
namespace {

using glm::uint;
#include <aglow/shaders/rays.glsl>

// The rays and the results each lie 256 bytes into their buffer.
template <typename Outcome, typename Record>
std::vector<Outcome> traced(TestScene& setup, const std::vector<AglowTracedRay>& rays, const Record& record) {
    constexpr VkDeviceSize offset = 256;
    gpu::Device& device = *implOf(vulkan().context());
    std::vector<std::byte> bytes(offset);
    std::ranges::copy(std::as_bytes(std::span(rays)), std::back_inserter(bytes));
    const gpu::Buffer input(device, "tests.rays", bytes.size());
    const gpu::Buffer output(device, "tests.rays", offset + rays.size() * sizeof(Outcome));
    const gpu::Buffer readback(device, "tests.rays", output.size(), gpu::Memory::Readback);
    vulkan().frame([&](VkCommandBuffer commands) {
        setup.lighting.record(commands, setup.focus);
        gpu::Recorder(device, commands, "tests.upload").upload(input, bytes);
        orThrow(
            record(commands, {input.handle(), output.handle(), static_cast<uint32_t>(rays.size()), offset, offset}));
        gpu::Recorder(device, commands, "tests.upload").copy(output, readback);
    });
    vulkan().waitUntilIdle();
    std::vector<Outcome> outcomes(rays.size());
    std::ranges::copy(readback.mapped<std::byte>().subspan(offset, rays.size() * sizeof(Outcome)),
                      std::as_writable_bytes(std::span(outcomes)).begin());
    return outcomes;
}

TEST(RayTracer, AHitTellsWhereItIsAndWhatItMet) {
    TestScene setup(coloredFurnace(), Gi::None);
    const ModelMesh crate = box({1, 0, 1}, {2, 1, 2});
    const InstanceHandle shadowless = orThrow(setup.scene.addInstance(
        {.mesh = orThrow(setup.scene.addMesh({.positions = crate.positions, .indices = crate.indices})),
         .castsShadow = false}));
    orThrow(setup.scene.setOrigin({1.5, 0, 1.5}));
    RayTracer tracer = orThrow(RayTracer::create(setup.scene));
    const vec3 down(0, -4, 0);
    const std::vector<AglowHit> hits = traced<AglowHit>(
        setup,
        {{{0, 2, 0}, 10, down, AGLOW_CAMERA_RAY},
         {{0, 2, 0}, 10, down, AGLOW_SHADOW_RAY},
         {{0, 5, 0}, 10, down, AGLOW_INDIRECT_RAY},
         {{0, 2, 0}, 0.9F, down, AGLOW_CAMERA_RAY},
         {{0, 2, 0}, 10, vec3(0), AGLOW_CAMERA_RAY},
         {{0, std::numeric_limits<float>::quiet_NaN(), 0}, 10, down, AGLOW_CAMERA_RAY}},
        [&](VkCommandBuffer commands, const RayBatch& batch) { return tracer.recordHits(commands, batch); });

    EXPECT_EQ(hits[0].instance, shadowless.index);
    EXPECT_NEAR(hits[0].distance, 1, 1e-4F);
    EXPECT_THAT(hits[0].position, rgbWithin(vec3(0, 1, 0), 1e-3F));
    EXPECT_GT(hits[0].position.y, 1);
    EXPECT_THAT(hits[0].normal, rgbWithin(vec3(0, 1, 0), 1e-3F));
    EXPECT_NEAR(hits[1].distance, 2, 1e-4F);
    EXPECT_THAT(hits[1].albedo, rgbNear(wallAlbedo, 0.01F));
    EXPECT_THAT(hits[1].emission, rgbNear(warm, 0.01F));
    EXPECT_EQ(hits[1].isBackFace, 0U);
    EXPECT_EQ(hits[2].isBackFace, 1U);
    for (const AglowHit& miss : std::span(hits).subspan(3)) {
        EXPECT_EQ(miss.instance, AGLOW_NO_INSTANCE);
        EXPECT_LT(miss.distance, 0);
    }
    vulkan().frame([&](VkCommandBuffer commands) {
        EXPECT_TRUE(failsWith(tracer.recordHits(commands, {.count = 1}), ErrorCode::InvalidArgument, "buffer"));
    });
}

TEST(RayTracer, RadianceHoldsTheLampTheBouncesAndTheSky) {
    TestScene setup(lampInSphere(true), Gi::Ddgi, coarseDdgi(1));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.run(30);
    RayTracer tracer = orThrow(RayTracer::create(setup.scene));
    Random random(2);
    std::vector<AglowTracedRay> rays{{{0, 5, 0}, 1e30F, {0, 1, 0}, AGLOW_INDIRECT_RAY}};
    std::generate_n(std::back_inserter(rays), 200, [&] {
        return AglowTracedRay{vec3(0), 1e30F, random.direction(), AGLOW_INDIRECT_RAY};
    });
    const auto results = traced<AglowShadedRay>(setup, rays, [&](VkCommandBuffer commands, const RayBatch& batch) {
        return tracer.recordRadiance(commands, *setup.lighting.ddgi(), batch);
    });

    EXPECT_THAT(results[0].radiance, rgbNear(cool, 0.01F));
    EXPECT_LT(results[0].distance, 0);
    const vec3 direct = 10.0F * warm / 4.0F;
    for (const AglowShadedRay& result : std::span(results).subspan(1)) {
        ASSERT_THAT(result.radiance, rgbNear(wallAlbedo / pi * (direct + sphereIrradiance()), 0.05F));
        ASSERT_NEAR(result.distance, 2, 0.03F);
    }
}

} // namespace
} // namespace aglow::tests
