#include "cli/check/judge.h"

#include "cli/check/advice.h"
#include "cli/check/reference_light.h"
#include "cli/check/tuning.h"

namespace aglow::app {
namespace {

double limitOf(const TechniqueRunner& runner) {
    return runner.settings().maxError / 100.0;
}

Json jsonOf(const Settling& settling) {
    return {{"frames", settling.frames}, {"settled", settling.isSettled}};
}

Json jsonOfParts(const Errors& errors) {
    Json parts;
    for (size_t i = 0; i < partNames.size(); ++i) {
        parts[partNames[i]] = errors.parts[i];
    }
    return parts;
}

// The technique's light in one shot, against a reference with enough paths to judge it.
class Case {
public:
    Case(TechniqueRunner& runner, const Shot& shot, LightImages ours, uint32_t blockSide)
        : runner_(runner), shot_(shot), blockSide_(blockSide), ours_(std::move(ours)),
          reference_(runner, shot, runner.pathsPerPixel(blockSide), true), found_(compareWith(ours_)) {
        const uint32_t doublings = runner.settings().referenceFrames == 0 ? tuning::maxPathDoublings : 0;
        for (uint32_t i = 0; i < doublings && isInDoubt(); ++i) {
            reference_.doublePaths();
            found_ = compareWith(ours_);
        }
    }

    Comparisons compareWith(const LightImages& light) const { return reference_.compareWith(light, blockSide_); }

    const Shot& shot() const { return shot_; }
    const Comparisons& found() const { return found_; }
    bool passes() const { return found_.error() <= limitOf(runner_); }
    uint32_t pathsPerPixel() const { return reference_.pathsPerPixel(); }
    uvec2 pixelOf(uvec2 block) const {
        return glm::min(block * blockSide_ + blockSide_ / 2, runner_.settings().size - 1U);
    }

    bool isBlack() const {
        return std::ranges::max(ours_.whole().pixels) == 0 && std::ranges::max(reference_.light().whole().pixels) == 0;
    }

    // Everything but the spots and the advice.
    Json figures() const {
        const Comparison& indirect = found_.indirect;
        const Comparison& picture = found_.picture;
        return {{"eye", toJson(shot_.viewpoint.eye)},
                {"target", toJson(shot_.viewpoint.target)},
                {"fov", shot_.viewpoint.fovDegrees},
                {"time", shot_.seconds},
                {"passes", passes()},
                {"error", indirect.mean.error},
                {"noise", indirect.mean.noise},
                {"energy", indirect.energy},
                {"parts", jsonOfParts(indirect.mean)},
                {"picture",
                 {{"error", picture.mean.error},
                  {"noise", picture.mean.noise},
                  {"energy", picture.energy},
                  {"parts", jsonOfParts(picture.mean)}}},
                {"reference_frames", pathsPerPixel()}};
    }

    SectionImages images(size_t sections) {
        const double allowed =
            std::min<double>(tuning::maxPicturePixels, tuning::pagePixels / static_cast<double>(sections));
        const double pixels = static_cast<double>(ours_.indirect.width) * ours_.indirect.height;
        const auto side = static_cast<uint32_t>(std::ceil(std::sqrt(pixels / allowed)));
        const uint32_t heatSide = (2 * side * runner_.reduction() + blockSide_ - 1) / blockSide_;
        const std::array shown = reference_.display(ours_);
        return {.picture = {reduced(shown[0], side), reduced(shown[1], side), found_.picture.heat(heatSide)},
                .indirect = {reduced(shown[2], side), reduced(shown[3], side), found_.indirect.heat(heatSide)}};
    }

private:
    // By the triangle inequality the true error is at least error - noise. If that fails, more paths change nothing.
    bool isInDoubt() const {
        const double limit = limitOf(runner_);
        const std::array both{found_.indirect.mean, found_.picture.mean};
        const auto surelyFails = [&](const Errors& errors) { return errors.error - errors.noise > limit; };
        const auto isNoisy = [&](const Errors& errors) {
            return errors.noise >
                   limit * (errors.error > limit ? tuning::noiseOfLimitIfFailing : tuning::noiseOfLimitIfPassing);
        };
        return std::ranges::none_of(both, surelyFails) && std::ranges::any_of(both, isNoisy);
    }

    TechniqueRunner& runner_;
    Shot shot_;
    uint32_t blockSide_;
    LightImages ours_;
    ReferenceLight reference_;
    Comparisons found_;
};

// Finds a case's spots and their causes. Advice for a failure is tried before it is given, and the spots are measured
// in those trials too.
class Diagnosis {
public:
    using Render = std::function<LightImages(const Settings&)>;

    // `still` is the shot as a still view. `flown` is how the light had settled if the case is a moment of the path.
    Diagnosis(TechniqueRunner& runner, const Case& judged, TechniqueRun still, std::optional<Settling> flown,
              Render render)
        : runner_(runner), case_(judged),
          render_(std::move(render)), common_{.settling = flown.value_or(still.settling),
                                              .pathsPerPixel = judged.pathsPerPixel(),
                                              .isOnPath = flown.has_value()} {
        if (flown) {
            atRest_ = judged.compareWith(still.light);
        }
        if (const Ddgi* ddgi = still.lighting->ddgi()) {
            common_.probeSpacing = ddgi->statistics().spacing;
            common_.probes = ddgi->statistics().probes;
        } else if (runner.bake()) {
            common_.probeSpacing = runner.bake()->index.statistics().spacing;
            common_.probes = runner.bake()->index.statistics().probes;
        }
        for (const Judged what : {&Comparisons::indirect, &Comparisons::picture}) {
            for (const uvec2 block : (judged.found().*what).spots()) {
                if (const auto position = still.renderer->pointAt(runner.session().vulkan(), judged.pixelOf(block))) {
                    spots_.push_back({what, block, *position});
                }
            }
        }
    }

    Json report() {
        Json report = case_.figures();
        if (atRest_) {
            report["still_error"] = atRest_->error();
        }
        if (!case_.passes()) {
            const Comparisons& found = case_.found();
            const Judged worse = &found.worse() == &found.picture ? &Comparisons::picture : &Comparisons::indirect;
            mayTry_ = true;
            report.update(explain([&](const Comparisons& light) { return (light.*worse).mean; }));
            mayTry_ = false;
        }
        report["spots"] = Json::array();
        report["picture"]["spots"] = Json::array();
        for (const Spot& spot : spots_) {
            const auto measure = [&](const Comparisons& light) { return (light.*spot.what).around(spot.block); };
            const double error = measure(case_.found()).signedError;
            Json described = {{"kind", error > 0 ? "leak" : "dark"},
                              {"error", error},
                              {"position", toJson(spot.position)},
                              {"pixel", {case_.pixelOf(spot.block).x, case_.pixelOf(spot.block).y}}};
            described.update(explain(measure));
            (spot.what == &Comparisons::picture ? report["picture"] : report)["spots"].push_back(described);
        }
        return report;
    }

private:
    using Judged = Comparison Comparisons::*;
    using Measure = std::function<Errors(const Comparisons&)>;

    struct Spot {
        Judged what;
        uvec2 block;
        dvec3 position;
    };

    // Null if there is no trial of it, and none is due.
    const Comparisons* trialOf(const Advice& advice, Part part) {
        if (advice.apply && mayTry_ && !trials_.contains(advice.action) && trialCounts_[part] < tuning::maxTrials) {
            ++trialCounts_[part];
            Request changed = runner_.request(); // An option may change the defaults of others.
            advice.apply(changed);
            trials_.emplace(advice.action, case_.compareWith(render_(settingsOf(changed))));
        }
        const auto trial = trials_.find(advice.action);
        return trial != trials_.end() ? &trial->second : nullptr;
    }

    // The first advice for a part that no trial has refuted.
    Json explainPart(const Measure& measure, Part part) {
        Symptom symptom = common_;
        symptom.errors = measure(case_.found());
        symptom.part = part;
        symptom.needsMotion = atRest_ && measure(*atRest_).error <= tuning::stillFraction * symptom.errors.error;
        Json explained = {{"part", partNames.at(static_cast<size_t>(part))}};
        for (const Advice& advice : adviceFor(symptom, runner_)) {
            const Comparisons* trial = trialOf(advice, part);
            if (trial == nullptr || measure(*trial).error <= tuning::helpfulFraction * symptom.errors.error) {
                explained.update({{"cause", advice.cause}, {"reason", advice.reason}, {"advice", advice.action}});
                if (trial != nullptr) {
                    explained["error_with_advice"] = measure(*trial).error;
                }
                break;
            }
        }
        return explained;
    }

    // A smaller part takes the largest one's place only with advice that has been seen to help.
    Json explain(const Measure& measure) {
        const std::vector<Part> parts = measure(case_.found()).mainParts();
        Json largest = explainPart(measure, parts.front());
        const bool isOpen =
            largest["advice"].get<std::string>().empty() || trialCounts_[parts.front()] == tuning::maxTrials;
        for (size_t i = 1; i < parts.size() && isOpen && !largest.contains("error_with_advice"); ++i) {
            if (Json other = explainPart(measure, parts[i]); other.contains("error_with_advice")) {
                return other;
            }
        }
        return largest;
    }

    TechniqueRunner& runner_;
    const Case& case_;
    Render render_;
    Symptom common_;
    std::optional<Comparisons> atRest_;
    std::vector<Spot> spots_;
    std::map<std::string, Comparisons> trials_;
    std::map<Part, size_t> trialCounts_;
    bool mayTry_ = false;
};

// Each stretch between two keys is divided evenly. Its last moment is the frame before the key, which may be a cut.
std::vector<uint32_t> momentsOf(const TechniqueRunner& runner) {
    std::set<double> keys;
    for (const auto& [name, bookmark] : runner.settings().edits.cameras) {
        if (bookmark.time) {
            keys.insert(*bookmark.time);
        }
    }
    const size_t steps = std::max<size_t>(2, (tuning::minMoments - 1) / (keys.size() - 1) + 1);
    std::vector<uint32_t> frames;
    for (auto key = keys.begin(); std::next(key) != keys.end(); ++key) {
        for (size_t step = 1; step <= steps; ++step) {
            const double seconds =
                std::lerp(*key, *std::next(key), static_cast<double>(step) / static_cast<double>(steps));
            frames.push_back(static_cast<uint32_t>(std::max(std::ceil(seconds * runner.fps()) - 1, 1.0)));
        }
    }
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
    const size_t count = std::min(frames.size(), tuning::maxMoments);
    std::vector<uint32_t> kept(count);
    for (size_t i = 0; i < count; ++i) {
        kept[i] = frames[i * frames.size() / count];
    }
    return kept;
}

} // namespace

Verdict judgeView(TechniqueRunner& runner, const assets::ModelCamera& camera, size_t sections) {
    runner.subject = camera.name;
    const Shot shot{camera.viewpoint, runner.settings().time};
    TechniqueRun run = runner.renderStill(runner.settings(), shot, true);
    Case judged(runner, shot, std::move(run.light), tuning::stillBlockSide);
    if (judged.isBlack()) {
        throw std::runtime_error(camera.name + " shows no lit surface: there is nothing to check");
    }
    Json report = {{"name", camera.name}, {"settling", jsonOf(run.settling)}};
    Diagnosis diagnosis(runner, judged, std::move(run), std::nullopt,
                        [&](const Settings& changed) { return runner.renderStill(changed, shot, false).light; });
    report.update(diagnosis.report());
    return {report, judged.images(sections)};
}

// The references are traced after the flight, so they cannot disturb it.
Verdict judgePath(TechniqueRunner& runner, size_t sections) {
    runner.subject = "the path";
    const std::vector<uint32_t> frames = momentsOf(runner);
    Flight flight = runner.fly(runner.settings(), frames, true);

    Json moments = Json::array();
    std::unique_ptr<Case> worst;
    uint32_t worstFrame = 0;
    for (size_t i = 0; i < frames.size(); ++i) {
        runner.subject = fmt::format("the path at {:.2f} s", frames[i] / runner.fps());
        auto moment = std::make_unique<Case>(runner, runner.shotOnPath(frames[i]), std::move(flight.moments[i]),
                                             tuning::movingBlockSide);
        moments.push_back({{"seconds", frames[i] / runner.fps()}});
        moments.back().update(moment->figures());
        if (!worst || moment->found().error() > worst->found().error()) {
            worst = std::move(moment);
            worstFrame = frames[i];
        }
    }

    runner.subject = "the path's worst moment";
    Diagnosis diagnosis(
        runner, *worst, runner.renderStill(runner.settings(), worst->shot(), false), flight.settling,
        [&](const Settings& changed) { return runner.fly(changed, std::span(&worstFrame, 1), false).moments.front(); });
    Json described = {{"seconds", worstFrame / runner.fps()}};
    described.update(diagnosis.report());
    return {{{"passes", worst->passes()},
             {"error", worst->found().error()},
             {"fps", runner.fps()},
             {"settling", jsonOf(flight.settling)},
             {"moments", moments},
             {"worst", described}},
            worst->images(sections)};
}

} // namespace aglow::app
