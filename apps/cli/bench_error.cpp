#include "cli/bench_error.h"

#include "cli/bench_motion.h"
#include "cli/check/stage.h"
#include "cli/check/tuning.h"

namespace aglow::app {
namespace {

// A renderer shows one output. The two together record each of the library's passes once, as a colour frame does.
LightImages replayBench(Stage& stage) {
    HeadlessSession& session = stage.session();
    renderer::Renderer direct = session.createRenderer();
    renderer::Renderer indirect = session.createRenderer();
    BenchMotion motion(session);
    const uint32_t frames = stage.settings().warmup + stage.settings().frames;
    stage.progress().restart(frames, "the error: frame");
    for (uint32_t frame = 0; frame < frames; ++frame) {
        motion.move(frame);
        session.frame([&](VkCommandBuffer commands) {
            const assets::Viewpoint viewpoint = session.viewParams().viewpoint;
            direct.record(commands, {viewpoint, renderer::Aov::Direct});
            indirect.record(commands, {viewpoint, renderer::Aov::Indirect});
        });
        stage.progress().show(frame + 1);
    }
    return {.direct = stage.download(direct), .indirect = stage.download(indirect)};
}

Json figuresOf(const Comparison& judged) {
    return {{"error", judged.mean.error}, {"noise", judged.mean.noise}, {"energy", judged.energy}};
}

} // namespace

Json errorOfBench(Settings settings) {
    Stage stage(std::move(settings), {.isQuiet = true});
    stage.subject = "the error";
    const LightImages ours = replayBench(stage);

    // The paths are those of a still view, four times what `check` starts a moving one with. The figure is reported,
    // and not only held against a limit, so the reference's noise must be well below it.
    const Shot last{stage.session().viewParams().viewpoint, stage.session().animationSeconds};
    const Reference reference(stage, last, stage.pathsPerPixel(tuning::stillBlockSide), false);
    const Comparisons found = reference.compareWith(ours, tuning::movingBlockSide);
    stage.finish();

    Json report = figuresOf(found.indirect);
    report["picture"] = figuresOf(found.picture);
    report["reference_frames"] = reference.pathsPerPixel();
    return report;
}

} // namespace aglow::app
