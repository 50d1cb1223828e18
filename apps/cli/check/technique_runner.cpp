#include "cli/check/technique_runner.h"

#include "cli/check/tuning.h"
#include "common/bakes.h"
#include "common/text.h"

namespace aglow::app {
namespace {

using renderer::Aov;
using renderer::Gi;

Settings withoutTechnique(Settings settings) {
    settings.gi = Gi::None;
    return settings;
}

// Direct light is the same without them, and much cheaper.
Gi withoutProbes(Gi gi) {
    return gi == Gi::Reference ? gi : Gi::None;
}

std::optional<uint32_t> ifGiven(const Settings& settings, const std::string& name, uint32_t value) {
    return settings.given.contains(name) ? std::optional(value) : std::nullopt;
}

bool saysItIsSettled(renderer::Lighting& lighting, const Settings& settings) {
    if (const Ddgi* ddgi = lighting.ddgi()) {
        // The classic preset's probes never sleep, so only its picture can tell.
        const DdgiStatistics statistics = ddgi->statistics();
        return settings.ddgi.preset == DdgiPreset::Classic ||
               (statistics.settled >= tuning::settledProbes && !statistics.isRefitting);
    }
    return lighting.prt() == nullptr || lighting.prt()->statistics().relitProbes == 0;
}

} // namespace

TechniqueRunner::TechniqueRunner(Request request, const Settings& initial, const std::filesystem::path& output)
    : HeldScene(withoutTechnique(initial), {.outputs = {output}}), request_(std::move(request)),
      emitterList_(session().level().scene(), Gi::Reference, {}) {
    session().settings = initial;
    if (settings().gi == Gi::Prt) {
        bake_ = settings().baked.empty() ? session().bake() : readBake(settings().baked);
        isBakeStale_ = !bake_->index.isOf(session().level().scene());
    }
    if (isBakeStale_) {
        warnOfStaleBake(settings());
    }
    // The first frame decides on daylight for all views, from the one that `render` shows.
    session().frame([](VkCommandBuffer) {});
}

TechniqueRun TechniqueRunner::begin(const Settings& settings, Gi gi) {
    Scene& scene = session().level().scene();
    TechniqueRun run{.lighting = gi == Gi::Prt
                                     ? std::make_unique<renderer::Lighting>(scene, *bake_, settings.prt)
                                     : std::make_unique<renderer::Lighting>(scene, gi, settings.ddgiOptions())};
    run.renderer = std::make_unique<renderer::Renderer>(createRenderer(*run.lighting, settings));
    return run;
}

// Each picture is compared with the one after half as many frames, so that a slow drift shows too.
Settling TechniqueRunner::settle(TechniqueRun& run, const Settings& settings, const Shot& shot,
                                 std::optional<uint32_t> exactFrames) {
    const uint32_t tile = (std::max(settings.size.x, settings.size.y) / reduction() - 1) / tuning::settlingTiles + 1;
    Settling settling;
    const auto runUntil = [&](uint32_t frames) {
        hold(*run.lighting, *run.renderer, shot, Aov::Indirect, frames - std::exchange(settling.frames, frames));
        run.light.indirect = download(*run.renderer);
        return reduced(run.light.indirect, tile);
    };
    const uint32_t least = run.lighting->gi() == Gi::Reference ? Settings().frames : tuning::minSettlingFrames;
    uint32_t frames = exactFrames.value_or(least);
    if (frames < 2) {
        runUntil(1);
        return settling;
    }
    for (assets::FloatImage before = runUntil(frames / 2);; frames *= 2) {
        assets::FloatImage now = runUntil(frames);
        settling.isSettled =
            saysItIsSettled(*run.lighting, settings) && differenceOf(before, now) <= tuning::settledChange;
        if (settling.isSettled || exactFrames || frames >= tuning::maxSettlingFrames) {
            return settling;
        }
        before = std::move(now);
    }
}

TechniqueRun TechniqueRunner::renderStill(const Settings& settings, const Shot& shot, bool needsSpecular) {
    const auto render = [&](const TechniqueRun& run, Aov aov, uint32_t frames) {
        hold(*run.lighting, *run.renderer, shot, aov,
             settings.gi == Gi::Reference ? frames : std::min(frames, tuning::historyFrames));
        return download(*run.renderer);
    };
    pose(shot);
    assets::FloatImage direct = render(begin(settings, withoutProbes(settings.gi)), Aov::Direct, settings.frames);
    TechniqueRun run = begin(settings, settings.gi);
    run.light.direct = std::move(direct);
    run.settling = settle(run, settings, shot, ifGiven(settings, "frames", settings.frames));
    if (needsSpecular && hasSpecular()) {
        run.light.specular = render(run, Aov::Specular, run.settling.frames);
    }
    return run;
}

Shot TechniqueRunner::shotOnPath(uint32_t frame) const {
    const double seconds = frame / fps();
    return {CameraPath(settings().edits.cameras).viewpointAt(seconds), settings().time + seconds};
}

// A renderer shows one output, so the path is flown once for each.
Flight TechniqueRunner::fly(const Settings& settings, std::span<const uint32_t> frames, bool needsSpecular) {
    Flight flight{.moments = std::vector<LightImages>(frames.size())};
    const auto flyWith = [&](Gi gi, Aov aov, assets::FloatImage LightImages::*image) {
        pose(shotOnPath(0));
        TechniqueRun run = begin(settings, gi);
        if (aov == Aov::Indirect) {
            flight.settling = settle(run, settings, shotOnPath(0), ifGiven(settings, "warmup", settings.warmup));
        } else {
            hold(*run.lighting, *run.renderer, shotOnPath(0), aov,
                 aov == Aov::Direct ? std::min(flight.settling.frames, tuning::historyFrames) : flight.settling.frames);
        }
        progress().restart(frames.back(), subject + ": frame");
        for (uint32_t frame = 1, kept = 0; kept < frames.size(); ++frame) {
            renderFrame(*run.lighting, *run.renderer, shotOnPath(frame), aov);
            if (frame == frames[kept]) {
                flight.moments[kept++].*image = download(*run.renderer);
            }
            progress().show(frame);
        }
    };
    flyWith(settings.gi, Aov::Indirect, &LightImages::indirect);
    if (needsSpecular && hasSpecular()) {
        flyWith(settings.gi, Aov::Specular, &LightImages::specular);
    }
    flyWith(withoutProbes(settings.gi), Aov::Direct, &LightImages::direct);
    return flight;
}

} // namespace aglow::app
