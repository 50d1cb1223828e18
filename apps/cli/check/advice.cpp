#include "cli/check/advice.h"

#include "cli/check/tuning.h"
#include "common/text.h"

#include <fmt/format.h>

namespace aglow::app {
namespace {

using renderer::Gi;

// Lists the causes that the settings and the scene leave possible. Options that were turned down come before those that
// can be turned up.
class Adviser {
public:
    Adviser(const Symptom& symptom, TechniqueRunner& runner)
        : symptom_(symptom), runner_(runner), settings_(runner.settings()),
          scene_(runner.session().lighting().sceneView()) {}

    std::vector<Advice> list() && {
        const Part part = symptom_.part;
        if (symptom_.errors.noise > tuning::noiseFraction * symptom_.errors.error) {
            addNoise();
        } else if (settings_.gi == Gi::Reference) {
            addForPathTracing();
        } else if (part == Part::Direct) {
            addForDirectLight();
        } else if (settings_.gi == Gi::None) {
            add("no-gi", "There is no indirect light.", "--gi ddgi");
            addUntried("no-gi", "There is no indirect light.", "--gi ddgi");
        } else if (part == Part::Reflections) {
            addForReflections();
        } else {
            addForDiffuseLight();
        }
        return std::move(list_);
    }

private:
    // `options` is pairs of a flag and its value.
    void add(std::string cause, std::string reason, const std::string& options) {
        list_.push_back({std::move(cause), std::move(reason), options, [options](Request& request) {
                             const std::vector<std::string_view> words = split(options, " ");
                             for (size_t i = 0; i + 1 < words.size(); i += 2) {
                                 request.set(words[i].substr(2), std::string(words[i + 1]));
                             }
                         }});
    }

    void addUntried(std::string cause, std::string reason, std::string action = "") {
        list_.push_back({std::move(cause), std::move(reason), std::move(action)});
    }

    // Advises four times the value, or `least`, unless it is at its limit or at `useful` already.
    void addRaised(std::string cause, std::string reason, const std::string& option, uint32_t value, uint32_t least,
                   double useful = 1e30) {
        const double limit = settingNamed(option).value.max;
        if (value < std::min(limit, useful)) {
            const double raised = std::min(std::max<double>(4.0 * value, least), limit);
            add(std::move(cause), std::move(reason), fmt::format("--{} {:.0f}", option, raised));
        }
    }

    double pixels() const { return static_cast<double>(settings_.size.x) * settings_.size.y; }

    std::string slowerMotion() const {
        const bool isAnimated = runner_.session().model().rig.seconds > 0;
        return isAnimated ? "a slower path, or slower animation of what gives or blocks light" : "a slower path";
    }

    bool hasMirrors() const {
        Level& level = runner_.session().level();
        for (const assets::ModelInstance& instance : level.model().instances) {
            const Material material = level.objects().editedMaterial(instance.material);
            const bool reflects = material.metallic > 0 || material.specular > 0;
            if (reflects && (material.roughness < tuning::mirrorRoughness || material.roughnessTexture.texture)) {
                return true;
            }
        }
        return false;
    }

    void addNoise() {
        addUntried("reference-noise", "Most of this is the reference's own noise.",
                   fmt::format("--reference-frames {:.0f}",
                               std::min(4.0 * symptom_.pathsPerPixel, settingNamed("reference-frames").value.max)));
    }

    void addForPathTracing() {
        if (symptom_.isOnPath) {
            addUntried("technique-noise", "In motion the reference has one path for each pixel.", "--gi ddgi");
            return;
        }
        addRaised("technique-noise", "The picture has too few paths.", "frames", symptom_.settling.frames, 0);
        addUntried("technique-noise", "The picture has too few paths, and a few more do not help.");
    }

    void addMoreFrames() {
        const std::string option = symptom_.isOnPath ? "warmup" : "frames";
        if (settings_.given.contains(option)) {
            addRaised("unsettled", "The light has not settled yet.", option, symptom_.settling.frames,
                      Settings().frames);
        }
    }

    void addTaa() {
        if (!settings_.renderer.taa) {
            add("no-taa", "Without TAA, noise and aliasing are not averaged away.", "--taa on");
        }
    }

    void addForDirectLight() {
        const ShadowOptions& shadows = settings_.renderer.shadows;
        const bool hasSun = scene_.sun().irradiance != Rgb{};
        if (hasSun && shadows.radius) {
            list_.push_back({"shadow-radius", "One radius blurs all of the sun's shadows alike.",
                             "leave out --shadow-radius", [](Request& request) { request.reset("shadow-radius"); }});
        }
        if (shadows.bias > 1) {
            add("shadow-bias", "The shadow bias lets light under things.", "--shadow-bias 1");
        } else if (shadows.bias < 1 && symptom_.errors.signedError < 0) {
            add("shadow-bias", "With so little shadow bias, surfaces shade themselves.", "--shadow-bias 1");
        }
        if (hasSun && !shadows.radius && shadows.sun == SunShadows::Filtered) {
            add("shadow-map", "The sun's filtered shadow map loses detail.", "--sun-shadows traced");
        }
        addTaa();
        if (symptom_.settling.frames < tuning::historyFrames) {
            addMoreFrames();
        }
        if (shadows.taps < ShadowOptions().taps) {
            addRaised("shadow-taps", "Soft shadows have too few taps.", "shadow-taps", shadows.taps, 0);
        }
        if (symptom_.needsMotion) {
            addUntried("motion", "Shadows and highlights blur or trail in motion.", slowerMotion());
        } else if (scene_.shiningLocalLights() > tuning::manyLamps) {
            addUntried("many-lamps", "So many lamps share each pixel's shadow rays that their shadows blur.",
                       "fewer lamps, or a shorter range for each");
        } else {
            addUntried("direct-light", "Shadows or highlights differ, and no option is known to help.");
        }
    }

    // These spoil all indirect light, in reflections too.
    void addForBrokenProbes() {
        if (runner_.isBakeStale()) {
            addUntried("stale-bake", "The bake is of other geometry.", "aglow bake");
        }
        if (settings_.gi == Gi::Prt) {
            const PrtOptions& prt = settings_.prt;
            if (prt.probeBudget == 0) {
                add("relighting", "Relighting is paused.",
                    fmt::format("--relight-budget {}", PrtOptions().probeBudget));
            }
            if (prt.intensity != 1) {
                add("artistic", "The indirect light is scaled on purpose.", "--gi-intensity 1");
            }
            if (prt.bounceStrength != 1) {
                add("artistic", "Later bounces are dimmed on purpose.", "--bounce-strength 1");
            }
            if (prt.radius > 0) {
                list_.push_back({"relighting", "Distant PRT probes are not relit.", "leave out --relight-radius",
                                 [](Request& request) { request.reset("relight-radius"); }});
            }
        } else if (settings_.ddgi.preset == DdgiPreset::Classic) {
            add("classic", "The classic preset has one coarse grid, and leaks.", "--preset default");
        }
        const double freePath = scene_.extent().freePath;
        const bool wasGiven = settings_.ddgi.spacing > 0 || !settings_.baked.empty();
        if (wasGiven && symptom_.probeSpacing > tuning::maxSpacing * freePath) {
            addPlacement("coarse-probes", "The probes are too far apart for these rooms.",
                         fmt::format("--probe-spacing {:.2g}", tuning::suggestedSpacing * freePath));
        }
    }

    void addPlacement(std::string cause, std::string reason, const std::string& options) {
        if (settings_.gi == Gi::Prt) {
            addUntried(std::move(cause), std::move(reason), (settings_.baked.empty() ? "" : "aglow bake ") + options);
        } else {
            add(std::move(cause), std::move(reason), options);
        }
    }

    void addProbeSpeed(const std::string& cause, const std::string& reason) {
        if (settings_.gi == Gi::Prt) {
            addRaised(cause, reason, "drift-budget", settings_.prt.driftBudget, PrtOptions().probeBudget,
                      settings_.prt.probeBudget);
            addRaised(cause, reason, "relight-budget", settings_.prt.probeBudget, PrtOptions().probeBudget,
                      symptom_.probes);
        } else if (settings_.ddgi.preset != DdgiPreset::Classic) {
            addRaised(cause, reason, "ray-budget", settings_.ddgi.rayBudget, DdgiOptions().rayBudget);
            addRaised(cause, reason, "ray-boost", settings_.ddgi.rayBoost, 0);
        }
    }

    void addIfUnsettled() {
        if (!symptom_.settling.isSettled) {
            addMoreFrames();
            addProbeSpeed("unsettled", "The probes get too few rays to settle.");
        }
    }

    void addGatherRays(std::string cause, std::string reason) {
        const ResolveOptions& resolve = settings_.renderer.resolve;
        if (resolve.gather) {
            addRaised(std::move(cause), std::move(reason), "gather-rays", resolve.gatherRays,
                      ResolveOptions().gatherRays, pixels());
        }
    }

    // Names the tiny emitter that gives the most light, if tiny ones give most of the emitted light.
    void addIfTinyEmitter() {
        const double maxArea = std::pow(tuning::tinyEmitter * scene_.extent().freePath, 2);
        double balance = 0;
        double strongest = 0;
        const assets::ModelInstance* emitter = nullptr;
        for (const scene::ActiveInstance& instance : scene_.activeInstances()) {
            const double power = double{instance.state.area} * instance.state.emission;
            balance += instance.state.area < maxArea ? power : -power;
            if (instance.state.area < maxArea && power > strongest) {
                strongest = power;
                emitter = runner_.session().level().objects().instanceOf(instance.index);
            }
        }
        if (emitter != nullptr && balance > 0) {
            addUntried("tiny-emitter", "Light from a tiny, bright emitter is indirect light, which blurs its shadows.",
                       fmt::format("a lamp in place of the emission of \"{}\"", emitter->name));
        }
    }

    void addForReflections() {
        const ReflectionOptions& options = settings_.renderer.reflections;
        const auto addBounces = [&] {
            if (hasMirrors()) {
                addRaised("reflection-bounces", "Mirrors show each other more often than rays follow.",
                          "reflection-bounces", options.bounces, 0);
            }
        };
        const auto addRoughness = [&] {
            add("reflection-roughness", "Rough surfaces take diffuse light for their reflection.",
                "--reflection-roughness 1");
        };
        const bool hasFewBounces = options.bounces < ReflectionOptions().bounces;
        const bool hasLowRoughness = options.maxRoughness < ReflectionOptions().maxRoughness;
        if (hasLowRoughness) {
            addRoughness();
        }
        if (hasFewBounces) {
            addBounces();
        }
        addRaised("reflection-rays", "Too many pixels share a reflection ray.", "reflection-rays", options.rays,
                  ReflectionOptions().rays, pixels());
        if (symptom_.needsMotion) {
            addUntried("motion", "Reflections trail in motion.", slowerMotion());
            return;
        }
        addForBrokenProbes();
        addTaa();
        if (!hasLowRoughness && options.maxRoughness < 1) {
            addRoughness();
        }
        if (!hasFewBounces) {
            addBounces();
        }
        addIfUnsettled();
        addUntried("reflections", "Reflections differ, and no option is known to help.");
    }

    void addForDiffuseLight() {
        if (symptom_.needsMotion) {
            if (!symptom_.settling.isSettled) {
                addMoreFrames();
            }
            addProbeSpeed("motion", "The probes lag behind the motion.");
            addGatherRays("motion", "The gather has too few rays for what comes into view.");
            addUntried("motion", "Indirect light lags behind the motion.", slowerMotion());
            return;
        }
        addForBrokenProbes();
        if (settings_.gi == Gi::Prt && symptom_.errors.signedError < tuning::nearlyBlack &&
            settings_.bake.backFaceShare < 1) {
            addPlacement("back-faces", "The baker may have taken this place for the inside of a solid.",
                         "--back-face-share 1");
        }
        addIfUnsettled();
        if (!settings_.renderer.resolve.gather) {
            add("no-gather", "Probes alone miss detail that is finer than their spacing.", "--gather on");
        }
        addTaa();
        addGatherRays("gather-rays", "Too many pixels share a ray of the gather.");
        addIfTinyEmitter();
        const auto maxProbes = static_cast<uint32_t>(settingNamed("max-probes").value.max);
        if (symptom_.probes < maxProbes / 2) {
            const uint32_t allowed = settings_.gi == Gi::Prt ? symptom_.probes : settings_.ddgi.maxProbes;
            const uint32_t wanted = std::clamp(4 * symptom_.probes, 512U, maxProbes);
            addPlacement("coarse-probes", "The detail here is finer than the probes' spacing.",
                         fmt::format("--probe-spacing {:.2g}{}", symptom_.probeSpacing / 1.5,
                                     wanted > allowed ? fmt::format(" --max-probes {}", wanted) : ""));
        }
        addUntried("diffuse-light", "Diffuse indirect light differs, and no option is known to help.");
    }

    const Symptom& symptom_;
    TechniqueRunner& runner_;
    const Settings& settings_;
    const scene::SceneView& scene_;
    std::vector<Advice> list_;
};

} // namespace

std::vector<Advice> adviceFor(const Symptom& symptom, TechniqueRunner& runner) {
    return Adviser(symptom, runner).list();
}

} // namespace aglow::app
