// `--tracer auto` on a GPU whose ray queries do not work.
#include "support/command.h"

namespace aglow::tests {
namespace {

using FallbackTracer = Command;

TEST_F(FallbackTracer, IsComputeWhenTheDriverCannotBuild) {
    if (std::getenv("VK_INSTANCE_LAYERS") == nullptr || !vulkan().usesRayQuery()) {
        GTEST_SKIP() << "it needs the strict layer and ray queries, as `./run ray-query` has them";
    }
    const std::string render = "render atrium --size 16x16 --frames 1 --gi none --aov albedo --device llvmpipe ";
    const char* badGpu = "AGLOW_TEST_PRETEND=bad-gpu";
    const Outcome automatic = aglow(render + "-o auto.exr", badGpu);
    EXPECT_EQ(automatic.status, 0) << automatic.err;
    EXPECT_THAT(automatic.err, HasSubstr("ray queries failed"));
    EXPECT_EQ(aglow(render + "-o compute.exr --tracer compute", badGpu).status, 0);
    EXPECT_EQ(assets::readFile(scratch.path("auto.exr")), assets::readFile(scratch.path("compute.exr")));
    EXPECT_THAT(meanLinearColor("auto.exr"), rgbAtLeast(0.01F));
    expectOneLine(render + "-o never.exr --tracer ray-query", 1, "acceleration structure", badGpu);
}

} // namespace
} // namespace aglow::tests
