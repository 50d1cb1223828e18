#include "cli/bench_error.h"

#include "cli/bench_motion.h"
#include "cli/check/reference_light.h"
#include "cli/check/tuning.h"

namespace aglow::app {
namespace {

// A renderer shows one output. The two together record each of the library's passes once, as a colour frame does.
LightImages replayBench(HeldScene& held) {
    HeadlessSession& session = held.session();
    renderer::Renderer direct = session.createRenderer();
    renderer::Renderer indirect = session.createRenderer();
    BenchMotion motion(session);
    const uint32_t frames = held.settings().warmup + held.settings().frames;
    held.progress().restart(frames, "the error: frame");
    for (uint32_t frame = 0; frame < frames; ++frame) {
        motion.move(frame);
        session.frame([&](VkCommandBuffer commands) {
            const assets::Viewpoint viewpoint = session.viewParams().viewpoint;
            direct.record(commands, {viewpoint, renderer::Aov::Direct});
            indirect.record(commands, {viewpoint, renderer::Aov::Indirect});
        });
        held.progress().show(frame + 1);
    }
    return {.direct = held.download(direct), .indirect = held.download(indirect)};
}

Json figuresOf(const Comparison& judged) {
    return {{"error", judged.mean.error}, {"noise", judged.mean.noise}, {"energy", judged.energy}};
}

} // namespace

Json errorOfBench(Settings settings) {
    HeldScene held(std::move(settings), {.isQuiet = true});
    held.subject = "the error";
    const LightImages ours = replayBench(held);

    // The paths are those of a still view, four times what `check` starts a moving one with. The figure is reported,
    // and not only held against a limit, so the reference's noise must be well below it.
    const Shot last{held.session().viewParams().viewpoint, held.session().animationSeconds};
    const ReferenceLight reference(held, last, held.pathsPerPixel(tuning::stillBlockSide), false);
    const Comparisons found = reference.compareWith(ours, tuning::movingBlockSide);
    held.finish();

    Json report = figuresOf(found.indirect);
    report["picture"] = figuresOf(found.picture);
    report["reference_frames"] = reference.pathsPerPixel();
    return report;
}

} // namespace aglow::app
