// The settings of DDGI and PRT.
#include "common/setting_groups.h"
#include "common/values.h"

namespace aglow::app {
namespace {

template <typename T>
auto ddgi(T DdgiOptions::*member) {
    return [member](Settings& settings) -> T& { return settings.ddgi.*member; };
}

template <typename T>
auto baking(T BakeOptions::*member) {
    return [member](Settings& settings) -> T& { return settings.bake.*member; };
}

template <typename T>
auto prt(T PrtOptions::*member) {
    return [member](Settings& settings) -> T& { return settings.prt.*member; };
}

// An option that sets a field of both DDGI and the baker. Its form and its default are those of `ofDdgi`.
Setting::Value both(Setting::Value ofDdgi, const Setting::Value& ofBaker) {
    ofDdgi.parse = [first = ofDdgi.parse, second = ofBaker.parse](Settings& settings, std::string_view text) {
        first(settings, text);
        second(settings, text);
    };
    return ofDdgi;
}

template <typename T, size_t Count>
std::array<T, Count> parseNonDecreasing(std::string_view text, double min, double max) {
    const std::vector<double> numbers = parseNumbers(text, {Count}, min, max);
    std::array<T, Count> values{};
    std::ranges::transform(numbers, values.begin(), [](double value) { return static_cast<T>(value); });
    if (!std::ranges::is_sorted(numbers) || (std::is_integral_v<T> && !std::ranges::equal(numbers, values))) {
        throw UsageError(std::is_integral_v<T> ? "the numbers must be whole and non-decreasing"
                                               : "the numbers must be non-decreasing");
    }
    return values;
}

} // namespace

std::vector<Setting> probeSettings() {
    const std::string heading = "Probes";
    const std::string defaultCount = fmt::format("{}; PRT 28000 unless a spacing is given", DdgiOptions().maxProbes);
    return {
        {"probe-spacing", heading, bakes, placesProbes,
         both(number(ddgi(&DdgiOptions::spacing), 1e-9, 1e9, "fitted"),
              number(baking(&BakeOptions::spacing), 1e-9, 1e9)),
         "Between the finest DDGI probes, or PRT probes at the surface layer, in scene units", "m"},
        {"probe-volume", heading, bakes, placesProbes,
         both(parsed(ddgi(&DdgiOptions::volume), "x,y,z,x,y,z", "", parseBox),
              parsed(baking(&BakeOptions::volume), "", "", parseBox)),
         "Probes only between two corners; DDGI probes then form one fixed grid"},
        {"max-probes", heading, bakes, placesProbes,
         both(count(ddgi(&DdgiOptions::maxProbes), 512, 262144, defaultCount),
              count(baking(&BakeOptions::maxProbes), 512, 262144)),
         "Bounds memory"},
    };
}

std::vector<Setting> bakeSettings() {
    const std::string heading = "Baking";
    return {
        {"baked", heading, runs, namesBakeFile, words(&Settings::baked, "FILE", "bake on the spot"),
         "A file from `aglow bake`; it implies --gi prt"},
        {"layout-only", heading, Render | Baking, tunesBaker, flag(baking(&BakeOptions::layoutOnly)),
         "Place the probes and capture nothing, to count or view them"},
        {"finest-layer", heading, bakes, tunesBaker, count(baking(&BakeOptions::finestLayer), 0, 10),
         "For surfaces that see no probe; each layer is twice as wide as the one below"},
        {"gap-layer", heading, bakes, tunesBaker, count(baking(&BakeOptions::gapLayer), 0, 10),
         "For narrow gaps and creases"},
        {"surface-layer", heading, bakes, tunesBaker, count(baking(&BakeOptions::surfaceLayer), 0, 10),
         "For all surfaces; a block is layer 10"},
        {"coarsest-layer", heading, bakes, tunesBaker, count(baking(&BakeOptions::coarsestLayer), 0, 10),
         "For open air"},
        {"clearance", heading, bakes, tunesBaker, number(baking(&BakeOptions::clearance), 1e-9, 1e9, "fitted"),
         "How far a probe keeps from surfaces", "m"},
        {"max-offset", heading, bakes, tunesBaker, number(baking(&BakeOptions::maxOffset), 0, 0.45),
         "How far a probe may move, in its leaf's widths"},
        {"candidates", heading, bakes, tunesBaker, count(baking(&BakeOptions::candidates), 1, 64),
         "The places that it tries"},
        {"back-face-share", heading, bakes, tunesBaker, number(baking(&BakeOptions::backFaceShare), 0, 1),
         "A place that sees more is in a solid, unless they enclose a room; with 1, nothing is a solid"},
        {"bake-rays", heading, bakes, tunesBaker, count(baking(&BakeOptions::raysPerProbe), 512, 16384),
         "From each probe, in steps of 64"},
        {"surfels-per-edge", heading, bakes, tunesBaker, count(baking(&BakeOptions::surfelsPerEdge), 1, 4),
         "Along a leaf"},
        {"cluster-angle", heading, bakes, tunesBaker, number(baking(&BakeOptions::clusterAngle), 0, 2),
         "The widest that a cluster of surfels may look, in radians", "rad"},
        {"max-entries", heading, bakes, tunesBaker, count(baking(&BakeOptions::maxEntries), 64, 16384),
         "A probe that sees more clusters takes wider ones"},
    };
}

std::vector<Setting> relightSettings() {
    const std::string heading = "Relighting";
    return {
        {"relight-budget", heading, runs, tunesRelighting, count(prt(&PrtOptions::probeBudget), 0, 32768),
         "The most PRT probes relit in a frame; 0 pauses"},
        {"drift-budget", heading, runs, tunesRelighting, count(prt(&PrtOptions::driftBudget), 1, 32768),
         "A lower limit while light changes only slowly"},
        {"relight-radius", heading, runs, tunesRelighting, number(prt(&PrtOptions::radius), 1e-9, 1e12, "unlimited"),
         "PRT probes further from the camera keep their light", "m"},
        {"bounce-strength", heading, runs, tunesRelighting, number(prt(&PrtOptions::bounceStrength), 0, 1),
         "Multiplies each bounce after the first", "×"},
        {"gi-intensity", heading, runs, tunesRelighting, number(prt(&PrtOptions::intensity), 0, 1e12),
         "Multiplies PRT's light as shown, and none that bounces", "×"},
    };
}

std::vector<Setting> ddgiSettings() {
    const std::string heading = "DDGI";
    const auto periods = [](std::string_view text) { return parseNonDecreasing<uint32_t, 3>(text, 1, 4096); };
    const std::string defaultBudget =
        fmt::format("{}; without a gather {}", optionsFor(Quality::Medium).ddgi.rayBudget, DdgiOptions().rayBudget);
    const auto distances = [](std::string_view text) { return parseNonDecreasing<float, 2>(text, 1e-9, 1e30); };
    return {
        {"preset", heading, runs, tunesDdgi,
         choice<DdgiPreset>(ddgi(&DdgiOptions::preset),
                            {{"default", DdgiPreset::Default}, {"classic", DdgiPreset::Classic}}),
         "Classic is DDGI as first published; of this group it heeds only --byte-offsets, --shared-blend and "
         "--pack-rays"},
        {"ray-budget", heading, runs, tunesDdgi, count(ddgi(&DdgiOptions::rayBudget), 4096, 4'000'000, defaultBudget),
         "The most probe rays in a frame, unless it is boosted or batched"},
        {"batch-frames", heading, runs, tunesDdgi, count(ddgi(&DdgiOptions::batchFrames), 1, 3, "by quality"),
         "Spend the budget of so many frames in one while light changes gently, which a large GPU does faster"},
        {"ray-boost", heading, runs, tunesDdgi, count(ddgi(&DdgiOptions::rayBoost), 1, 3),
         "Multiplies that budget for 48 frames after a start, a cut or a large change of light"},
        {"rays-per-probe", heading, runs, tunesDdgi,
         choice<uint32_t>(ddgi(&DdgiOptions::raysPerProbe), {{"64", 64}, {"128", 128}, {"192", 192}, {"256", 256}}),
         "In each update"},
        {"ray-sampling", heading, runs, tunesDdgi,
         choice<RaySampling>(ddgi(&DdgiOptions::raySampling), {{"fibonacci", RaySampling::Fibonacci},
                                                               {"uniform", RaySampling::Uniform},
                                                               {"ris", RaySampling::Ris},
                                                               {"restir", RaySampling::Restir},
                                                               {"guided", RaySampling::Guided}}),
         "How probes aim their rays"},
        {"tier-periods", heading, runs, tunesDdgi,
         parsed(ddgi(&DdgiOptions::tierPeriods), "near,middle,far",
                fmt::format("{}", fmt::join(DdgiOptions().tierPeriods, ",")), periods),
         "Frames between a probe's updates while light keeps changing"},
        {"tier-distances", heading, runs, tunesDdgi,
         parsed(ddgi(&DdgiOptions::tierDistances), "near,middle", "fitted", distances),
         "From the camera, where the first two tiers end"},
        {"far-hit-distance", heading, runs, tunesDdgi, number(ddgi(&DdgiOptions::farHitDistance), 1e-9, 1e30, "fitted"),
         "Hits beyond it are shaded more cheaply", "m"},
        {"byte-offsets", heading, runs, tunesDdgi, onOff(&Settings::byteOffsets, "on; classic off"),
         "Keep a probe's offset in one byte"},
        {"shared-blend", heading, runs, tunesDdgi, onOff(&Settings::sharedBlend, "on; classic off"),
         "Blend rays from shared memory"},
        {"surface-cache", heading, runs, tunesDdgi, onOff(ddgi(&DdgiOptions::surfaceCache)),
         "Light the probes' hits from a cache on the surfaces; on at low quality"},
        {"pack-rays", heading, runs, tunesDdgi, onOff(ddgi(&DdgiOptions::packRays)), "Pack the rays that need shading"},
    };
}

} // namespace aglow::app
