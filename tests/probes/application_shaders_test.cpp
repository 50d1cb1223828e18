// The application's own shaders: reading the probes in GLSL and in HLSL, and tracing their rays.
#include "support/support.h"

#include "assets/files.h"
#include "tests/shaders.h"

namespace aglow::tests {
namespace {

constexpr uint32_t hlslLookup[] = {
#include "tests/application_lookup.hlsl.words"
};

// The same shader from glslc's GLSL and HLSL, and from DXC if .ci/check-shaders has found one.
std::vector<std::vector<uint32_t>> lookupShaders() {
    const std::span<const uint32_t> glsl = shaders::application_lookup.spirv;
    std::vector<std::vector<uint32_t>> all{{glsl.begin(), glsl.end()}, {std::begin(hlslLookup), std::end(hlslLookup)}};
    if (const char* path = std::getenv("AGLOW_TEST_DXC_LOOKUP")) {
        const std::string bytes = assets::readFile(path);
        bytes.copy(reinterpret_cast<char*>(all.emplace_back(bytes.size() / 4).data()), bytes.size() / 4 * 4);
    }
    return all;
}

// What application_lookup.comp reads at the point (0, 0, -1). Light is in RGB, and coverage in X.
struct Answers {
    vec4 upward, seen, mean, towardLight, awayFromLight, coverage, coverageFarOff, resolvesTinyAndLarge;
};

Answers runLookup(TestScene& setup, std::span<const uint32_t> spirv) {
    gpu::Device& device = setup.lighting.sceneView().device();
    const gpu::Functions& vk = device.vk;
    const Probes& probes = *setup.lighting.probes();

    const std::array own{gpu::ShaderBinding{}};
    const auto ownLayout = gpu::createSetLayout(vk, own, 0, VK_SHADER_STAGE_COMPUTE_BIT);
    const std::array setLayouts{*ownLayout, probes.descriptorSetLayout()};
    const VkPipelineLayoutCreateInfo layoutInfo{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2, .pSetLayouts = setLayouts.data()};
    const gpu::Owned<VkPipelineLayout> layout(vk, vk.CreatePipelineLayout, vk.DestroyPipelineLayout, layoutInfo, "");
    const VkShaderModuleCreateInfo code{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
    const gpu::Owned<VkShaderModule> module(vk, vk.CreateShaderModule, vk.DestroyShaderModule, code, "");
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, *module, "main"},
                                           .layout = *layout};
    VkPipeline created = VK_NULL_HANDLE;
    EXPECT_EQ(vkCreateComputePipelines(vk.device, VK_NULL_HANDLE, 1, &info, nullptr, &created), VK_SUCCESS);
    const gpu::Owned<VkPipeline> pipeline(vk, created, vk.DestroyPipeline);

    const gpu::Buffer result(device, "tests.result", sizeof(Answers));
    const gpu::Buffer readback(device, "tests.result", sizeof(Answers), gpu::Memory::Readback);
    vulkan().frame([&](VkCommandBuffer commands) {
        setup.lighting.record(commands, setup.focus);
        const std::array sets{device.frame().descriptors.write(*ownLayout, own, 0, std::array{gpu::Binding(result)}),
                              orThrow(probes.descriptorSet())};
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *layout, 0, 2, sets.data(), 0, nullptr);
        vkCmdDispatch(commands, 1, 1, 1);
        gpu::Recorder(device, commands, "tests.upload").copy(result, readback);
    });
    vulkan().waitUntilIdle();
    return readback.mapped<Answers>()[0];
}

class ApplicationShaders : public testing::TestWithParam<Gi> {};
INSTANTIATE_TEST_SUITE_P(Kinds, ApplicationShaders, testing::Values(Gi::Ddgi, Gi::Prt));

// The half of the sky toward -X has a radiance L, and nothing but a speck is in the way. So an upward normal receives
// pi L / 2, as does the mean over all normals, and a cosine lobe sees L toward -X and 0 toward +X.
TEST_P(ApplicationShaders, ReadTheProbesAlikeInGlslAndHlsl) {
    Model model;
    assets::addObject(model, "speck", quad({9, 0, 0}, {0, 0, 0.1F}, {0.1F, 0, 0}), {});
    const Box volume{{-1, -1, -2}, {1, 2, 0}};
    TestScene setup = GetParam() == Gi::Prt
                          ? TestScene(model, BakeOptions{.spacing = 2, .volume = volume})
                          : TestScene(model, Gi::Ddgi, {.spacing = 2, .volume = volume, .raysPerProbe = 256});
    std::vector<float> pixels(size_t{3} * 64);
    std::fill_n(pixels.begin(), pixels.size() / 2, 1.0F);
    orThrow(setup.scene.setSkyImage({64, 1, pixels}));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.run(24);
    for (const std::vector<uint32_t>& spirv : lookupShaders()) {
        const Answers answers = runLookup(setup, spirv);
        EXPECT_THAT((std::array{answers.upward, answers.seen, answers.mean}), allNear(pi / 2 * cool, 0.05F));
        EXPECT_THAT(answers.towardLight, rgbNear(cool, 0.05F));
        EXPECT_THAT(answers.awayFromLight, rgbWithin(0, 0.05F * cool));
        EXPECT_NEAR(answers.coverage.x, 1, 1e-3F);
        EXPECT_EQ(answers.coverageFarOff.x, 0);
        EXPECT_EQ(vec2(answers.resolvesTinyAndLarge), vec2(0, 1));
    }
}

// The scene's room is black, so all light must come from the results that application_rays.comp writes.
TEST(ApplicationRays, FillAFurnaceWithEveryBounce) {
    Model dark;
    assets::addObject(dark, "room", room(vec3(0), roomSize), {.albedo = grey(0)});
    TestScene setup(dark, Gi::Ddgi, coarseDdgi(1.5F));
    Ddgi& ddgi = *setup.lighting.ddgi();
    for (int frame = 0; frame < 20; ++frame) {
        vulkan().frame([&](VkCommandBuffer commands) {
            orThrow(setup.scene.record(commands));
            EXPECT_TRUE(failsWith(ddgi.recordBlend(commands), ErrorCode::InvalidArgument, "recordRays"));
            const ProbeRays rays = orThrow(ddgi.recordRays(commands, {}));
            const auto whole = [](VkBuffer buffer) {
                return gpu::Binding(VkDescriptorBufferInfo{buffer, 0, VK_WHOLE_SIZE});
            };
            const auto countWord = static_cast<uint32_t>(rays.launchOffset / 4 + 3);
            gpu::Recorder(setup.lighting.sceneView().device(), commands, "tests.upload")
                .pass(shaders::application_rays)
                .reads(whole(rays.launch), whole(rays.rays))
                .writes(whole(rays.results))
                .constants(countWord)
                .run(rays.capacity);
            orThrow(ddgi.recordBlend(commands));
        });
    }
    renderer::PointSampler sampler(setup.lighting, wallPoints(roomSize, 0.05F));
    vulkan().frame([&](VkCommandBuffer commands) { sampler.record(commands); });
    vulkan().waitUntilIdle();
    EXPECT_THAT(sampler.irradiance(), allNear(furnaceIrradiance(), 0.02F));
}

} // namespace
} // namespace aglow::tests
