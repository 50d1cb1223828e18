// No submission may be long, since Windows resets a GPU after 2 s.
#include "support/support.h"

#include "base/access.h"
#include "gpu/recorder.h"
#include "tests/shaders.h"

namespace aglow::tests {
namespace {

using renderer::SubmissionPacer;

TEST(Submissions, OfALongDispatchHoldEachThreadOnceAndASliceAtMost) {
    constexpr uint32_t threadsPerSlice = 1024;
    ContextOptions options = implOf(vulkan().context())->options;
    uint32_t offers = 0;
    options.offerSubmit = [&offers, submit = options.offerSubmit](VkCommandBuffer commands) {
        ++offers;
        return submit(commands);
    };
    Context context = orThrow(Context::create(options));
    gpu::Device& device = *implOf(context);
    for (const uvec2 size : {uvec2(40, 104), uvec2(328, 16), uvec2(16, 16)}) {
        const uint32_t threads = size.x * size.y;
        gpu::Buffer visits(device, "tests", threads * sizeof(uint32_t));
        const gpu::Buffer readback(device, "tests", visits.size(), gpu::Memory::Readback);
        offers = 0;
        vulkan().frame([&](VkCommandBuffer commands) {
            orThrow(context.beginFrame());
            gpu::Recorder recorder(device, commands, "tests.upload");
            recorder.clear(visits);
            const uvec2 widthAndStep(size.x, 3);
            recorder.pass(shaders::count_visits)
                .writes(visits)
                .constants(widthAndStep)
                .tracesRays(gpu::workPerSlice / gpu::workPerRay / threadsPerSlice)
                .run(size.x, size.y);
            recorder.copy(visits, readback);
        });
        vulkan().waitUntilIdle();
        EXPECT_THAT(readback.mapped<uint32_t>(), testing::Each(3));
        EXPECT_GE(offers, (threads - 1) / threadsPerSlice);
        EXPECT_LE(offers, 2 * threads / threadsPerSlice);
    }
}

// The times of the submissions that it asks for, in frames of `slices` that each take `seconds`.
std::vector<double> submissionsOf(SubmissionPacer& pacer, int frames, int slices, double seconds) {
    std::vector<double> times;
    for (int frame = 0; frame < frames; ++frame) {
        pacer.beginFrame();
        for (int slice = 0, unsubmitted = 1; slice < slices; ++slice, ++unsubmitted) {
            if (pacer.addSlice()) {
                times.push_back(seconds * std::exchange(unsubmitted, 0));
                pacer.finished(SubmissionPacer::Seconds(times.back()));
            }
        }
    }
    return times;
}

TEST(Submissions, AreShortOnASlowGpuAndCeaseOnAFastOne) {
    for (const double seconds : {0.001, 0.02, 0.2}) {
        SubmissionPacer pacer;
        EXPECT_THAT(submissionsOf(pacer, 2, 2000, seconds),
                    testing::AllOf(testing::SizeIs(testing::Gt(8)), testing::Each(testing::Le(0.3))));
    }
    SubmissionPacer fast;
    submissionsOf(fast, 3, 12, 0.001);
    EXPECT_THAT(submissionsOf(fast, 100, 12, 0.001), testing::IsEmpty());
}

} // namespace
} // namespace aglow::tests
