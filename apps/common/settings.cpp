#include "common/settings.h"

#include "assets/files.h"
#include "common/setting_groups.h"
#include "common/values.h"

namespace aglow::app {
namespace {

using renderer::Aov;
using renderer::Gi;
using renderer::Tracer;

template <typename T>
auto shadows(T ShadowOptions::*member) {
    return [member](Settings& settings) -> T& { return settings.renderer.shadows.*member; };
}

template <typename T>
auto resolve(T ResolveOptions::*member) {
    return [member](Settings& settings) -> T& { return settings.renderer.resolve.*member; };
}

template <typename T>
auto reflections(T ReflectionOptions::*member) {
    return [member](Settings& settings) -> T& { return settings.renderer.reflections.*member; };
}

template <typename T>
auto look(T renderer::Look::*member) {
    return [member](Settings& settings) -> T& { return settings.look.*member; };
}

dvec3 parseDirection(std::string_view text) {
    const dvec3 direction = parsePoint(text);
    if (!isDirection(toVec3(direction))) {
        throw UsageError("a direction cannot be zero");
    }
    return direction;
}

decltype(Settings::sky) parseSky(std::string_view text) {
    if (toNumber(split(text, ",").front())) {
        return parseLight(text);
    }
    return std::string(text);
}

void parseChange(Settings& settings, std::string_view text) {
    const size_t colon = text.find(':');
    const size_t equals = text.find('=', colon);
    if (equals == std::string_view::npos) {
        throw UsageError("it must read FRAME:OPTION=VALUE, as in 64:sun=1,1,0");
    }
    const Setting& setting = settingNamed(text.substr(colon + 1, equals - colon - 1));
    if (!setting.effect.canChangeMidRun) {
        throw UsageError("only camera, light and relighting options, and the time, can change in a run");
    }
    const auto change = [&setting, value = std::string(text.substr(equals + 1))](Settings& target) {
        setting.value.parse(target, value);
    };
    Settings trial;
    change(trial);
    settings.changes.emplace(parseCount(text.substr(0, colon), 0, maxFrames), change);
}

std::vector<Setting> runSettings() {
    const std::string heading = "Run";
    return {
        {"output", heading, Render | Baking | Check | View, controlsRun, words(&Settings::output, "FILE"),
         "The picture, bake, page or screenshot to write; .png is tone-mapped, .exr and .pfm are linear and unexposed, "
         "and .webp is a movie"},
        {"points", heading, Sample, controlsRun, words(&Settings::points, "FILE"), "CSV rows of x,y,z,nx,ny,nz"},
        {"frames", heading, runs, controlsRun, count(&Settings::frames, 1, maxFrames),
         "Frames to run, and to settle a screenshot for; `view` runs until it is closed, unless this is typed"},
        {"path", heading, Render, controlsRun, flag(&Settings::playsPath),
         "Fly along the config's camera path; --fps is then 30, --every 8, and --frames enough for all of it"},
        {"every", heading, Render | Sample, controlsRun, count(&Settings::every, 1, maxFrames, "only the last"),
         "Print, or write a sequence's picture, every so many frames and at the last"},
        {"warmup", heading, Render | Bench | Check, controlsRun, count(&Settings::warmup, 0, maxFrames),
         "Frames to run before measuring, or before a sequence or a camera path"},
        {"still", heading, Bench | Check, controlsRun, flag(&Settings::still),
         "In `bench` keep the sun from turning 0.1 degrees a frame; in `check` leave out the camera path"},
        {"movers", heading, Bench, controlsRun, count(&Settings::movers, 0, 1'000'000),
         "Add small boxes that move in every frame"},
        {"added-lamps", heading, Bench, controlsRun, count(&Settings::addedLamps, 0, 1'000'000),
         "Add point lights, of which one in thirty moves"},
        {"added-instances", heading, Bench, controlsRun, count(&Settings::addedInstances, 0, 1'000'000),
         "Add small static boxes, of which one is replaced in every frame"},
        {"stream", heading, Render | Bench, controlsRun, flag(&Settings::streams),
         "In place of a scene, fly over a generated town whose blocks come and go"},
        {"slack", heading, Render | Bench, controlsRun,
         number([](Settings& settings) -> float& { return settings.renderer.slack; }, 0, 1e9),
         "How far a drawn surface may lie behind the traced one, as in an engine that traces simpler meshes"},
        {"pieces", heading, Bench, controlsRun, count(&Settings::pieces, 1, 64),
         "Cut each triangle into so many, as a larger load"},
        {"timestamps", heading, Bench, controlsRun, onOff(&Settings::timestamps),
         "With off, only the CPU is timed, without the cost of GPU timestamps"},
        {"fly-to", heading, Bench, controlsRun, parsed(&Settings::flyTo, "x,y,z", "", parsePoint),
         "Carry the camera there in the measured frames"},
        {"error", heading, Bench, controlsRun, flag(&Settings::measuresError),
         "Also hold the last measured frame against the reference"},
        {"at",
         heading,
         Render | Sample | Bench,
         controlsRun,
         {"FRAME:OPTION=VALUE", "", parseChange},
         "Change the time, or an option of the camera, the look or the light, once FRAME frames have run; repeatable"},
        {"max-error", heading, Check, controlsRun, number(&Settings::maxError, 0, 1e6),
         "In percent; a view that errs more fails"},
        {"views", heading, Check, controlsRun, count(&Settings::views, 1, 64),
         "Viewpoints to pick if the scene has no camera"},
        {"reference-frames", heading, Bench | Check, controlsRun,
         count(&Settings::referenceFrames, 2, maxFrames, "fitted"),
         "Paths for each pixel of the reference; `bench` traces it only for --error"},
        {"json", heading, Bench | Check | Baking | Info, controlsRun, flag(&Settings::json), "Print JSON"},
        {"device", heading, bakes, controlsRun, words(&Settings::device, "INDEX|NAME", "the best"),
         "A device that `aglow info` lists, by its number or a part of its name"},
        {"tracer", heading, bakes, controlsRun,
         choice<Tracer>(&Settings::tracer,
                        {{"auto", Tracer::Auto}, {"compute", Tracer::Compute}, {"ray-query", Tracer::RayQuery}}),
         "Auto takes ray queries on a GPU that has them, and compute if they fail"},
        {"validate", heading, bakes, controlsRun, flag(&Settings::validate),
         "Run Vulkan's validation layer, with synchronisation checks, and fail on any message"},
    };
}

std::vector<Setting> sceneSettings() {
    const std::string heading = "Scene";
    return {
        {"up", heading, bakes | Info, reloadsModel,
         choice<assets::Up>([](Settings& settings) -> assets::Up& { return settings.load.up; },
                            {{"y", assets::Up::Y}, {"z", assets::Up::Z}}),
         "The file's axis that points up; FBX files say it themselves"},
        {"scale", heading, bakes | Info, reloadsModel,
         number([](Settings& settings) -> float& { return settings.load.scale; }, 1e-6, 1e6),
         "Multiplies the scene's size; its lamps grow with it, so the light stays the same", "×"},
        {"materials", heading, bakes | Info, reloadsModel,
         choice<assets::MaterialModel>(
             [](Settings& settings) -> assets::MaterialModel& { return settings.load.materials; },
             {{"pbr", assets::MaterialModel::Pbr}, {"diffuse", assets::MaterialModel::Diffuse}}),
         "Diffuse makes every surface matte and either opaque or a hole, and spares the cost of the rest"},
        {"time", heading, runs, animatable, number(&Settings::time, 0, 1e9),
         "Of the scene's animation at the first frame, in seconds", "s"},
        {"fps", heading, runs, readEachFrame, number(&Settings::fps, 1e-3, 1e6, "held; view plays in real time"),
         "Plays the animation at so many frames, or pictures of a sequence, a second; `check` flies the path at it"},
    };
}

std::vector<Setting> imageSettings() {
    const std::string heading = "Picture";
    return {
        {"gi", heading, runs, readEachFrame,
         choice<Gi>(&Settings::gi,
                    {{"ddgi", Gi::Ddgi}, {"prt", Gi::Prt}, {"reference", Gi::Reference}, {"none", Gi::None}}),
         "Where indirect light comes from: DDGI follows everything, PRT relights a bake, and the reference is a path "
         "tracer"},
        {"quality", heading, bakes, restartsLighting,
         choice<Quality>(&Settings::quality,
                         {{"low", Quality::Low}, {"medium", Quality::Medium}, {"high", Quality::High}}),
         "Sets the defaults of the gather, the reflections and the probes; this page gives medium's"},
        {"wipe", heading, View, readEachFrame,
         choice<std::optional<Gi>>(&Settings::wipe, {{"off", std::nullopt},
                                                     {"ddgi", Gi::Ddgi},
                                                     {"prt", Gi::Prt},
                                                     {"reference", Gi::Reference},
                                                     {"none", Gi::None}}),
         "A second technique, shown right of a line that you drag"},
        {"aov", heading, Render | Bench | View, readEachFrame,
         choice<Aov>(&Settings::aov, {{"color", Aov::Color},
                                      {"direct", Aov::Direct},
                                      {"indirect", Aov::Indirect},
                                      {"irradiance", Aov::Irradiance},
                                      {"shadow", Aov::Shadow},
                                      {"albedo", Aov::Albedo},
                                      {"normal", Aov::Normal},
                                      {"roughness", Aov::Roughness},
                                      {"metalness", Aov::Metalness},
                                      {"specular", Aov::Specular},
                                      {"cascades", Aov::Cascades},
                                      {"probes", Aov::Probes},
                                      {"probe-states", Aov::ProbeStates},
                                      {"probe-offsets", Aov::ProbeOffsets},
                                      {"probe-tiers", Aov::ProbeTiers},
                                      {"leaves", Aov::Leaves},
                                      {"surfels", Aov::Surfels},
                                      {"contributors", Aov::Contributors},
                                      {"fallbacks", Aov::Fallbacks}}),
         "What the picture shows"},
        {"size", heading, images, rebuildsRenderers,
         parsed(&Settings::size, "WxH", "1280x720; bench 1920x1080", parseSize),
         "In pixels: up to 16384 a side, and 36 million in all. Typed for `view`, it is the window's"},
        {"gather", heading, runs, restartsLighting, onOff(resolve(&ResolveOptions::gather)),
         "A final gather over the probes, in pictures; off if either of the next two is given"},
        {"resolution", heading, images, tunesLookup,
         choice<Resolution>(resolve(&ResolveOptions::resolution),
                            {{"full", Resolution::Full}, {"half", Resolution::Half}}),
         "At which pixels read the probes, without a gather"},
        {"lookup", heading, images, tunesLookup,
         choice<Lookup>(resolve(&ResolveOptions::lookup), {{"fast", Lookup::Fast}, {"exact", Lookup::Exact}}),
         "Exact traces a ray from each pixel to each PRT probe around it"},
        {"occlusion", heading, images, tunesLookup, onOff(resolve(&ResolveOptions::occlusion), "on; classic off"),
         "Darken creases by the depth image, without a gather"},
        {"gather-rays", heading, images, rebuildsRenderers, count(resolve(&ResolveOptions::gatherRays), 1, 100'000'000),
         "In a frame; up to 4 x 4 pixels share one to stay within it"},
        {"taa", heading, images, rebuildsRenderers,
         onOff([](Settings& settings) -> bool& { return settings.renderer.taa; }),
         "Jitter the frames and average them"},
        {"alpha-masks", heading, bakes, reloadsModel, onOff(&Settings::alphaMasks),
         "Off takes everything but glass as opaque"},
    };
}

std::vector<Setting> cameraSettings() {
    const std::string heading = "Camera";
    const std::string own = "the scene's, or fitted";
    return {
        {"camera", heading, runs, movesCamera, words(&Settings::camera, "NAME|INDEX", "the first"),
         "A bookmark of the config, or one of the scene's cameras, as `aglow info` lists them"},
        {"eye", heading, runs, movesCamera, parsed(&Settings::eye, "x,y,z", own, parsePoint),
         "Where the camera is, and so the finest probes; in `sample`, the points' centroid by default"},
        {"target", heading, runs, movesCamera, parsed(&Settings::target, "x,y,z", own, parsePoint),
         "What the camera looks at"},
        {"fov", heading, runs, movesCamera, number(&Settings::fov, 0.1, 179, own), "Vertical field of view, in degrees",
         "°"},
    };
}

std::vector<Setting> lookSettings() {
    using renderer::Look;
    using renderer::ToneMap;
    const std::string heading = "Look";
    return {
        {"exposure", heading, runs, animatable, number(&Settings::exposure, -100, 100, "automatic"),
         "Stops by which light is brightened before the tone map", "stops"},
        {"exposure-compensation", heading, images, animatable, number(look(&Look::exposureCompensation), -20, 20),
         "Stops to add to the exposure, automatic or not", "stops"},
        {"tone-map", heading, images, animatable,
         choice<ToneMap>(look(&Look::toneMap),
                         {{"filmic", ToneMap::Filmic}, {"agx", ToneMap::Agx}, {"pbr-neutral", ToneMap::Neutral}}),
         "The curve from light to the display: Aglow's own, AgX, or Khronos PBR Neutral"},
        {"white-balance", heading, images, animatable, number(look(&Look::whiteBalanceKelvin), 2000, assets::maxKelvin),
         "Light of this colour temperature, in kelvin, comes out white", "K"},
        {"bloom", heading, images, animatable, number(look(&Look::bloom), 0, 1),
         "The fraction of light that spreads into a glow; 0.03 is a little"},
        {"transparent-sky", heading, Render | View, readEachFrame, flag(look(&Look::hasTransparentSky)),
         "The sky gets alpha 0 in a .png, .exr or .webp, and still lights the scene"},
    };
}

std::vector<Setting> lightSettings() {
    const std::string heading = "Light";
    return {
        {"daylight", heading, runs, animatable,
         choice<std::optional<bool>>(&Settings::daylight, {{"auto", std::nullopt}, {"on", true}, {"off", false}}),
         "The sun and its atmosphere; auto keeps them unless the scene's own lamps or emitters light the view"},
        {"sun", heading, runs, animatable, parsed(&Settings::sun, "x,y,z", "daylight", parseDirection),
         "The direction toward the sun"},
        {"sun-irradiance", heading, runs, animatable,
         parsed(&Settings::sunIrradiance, "E|r,g,b", "daylight", parseLight),
         "On a surface that faces the sun; a sunset then leaves it as it is", "W/m²"},
        {"sun-intensity", heading, runs, animatable, number(&Settings::sunIntensity, 0, 1e12), "Multiplies the sun",
         "×"},
        {"sun-angle", heading, runs, animatable, number(&Settings::sunAngle, 0, 179), "The sun's diameter, in degrees",
         "°"},
        {"haze", heading, runs, animatable, number(&Settings::haze, 0, 100),
         "Multiplies the dust and droplets in the atmosphere", "×"},
        {"sky", heading, runs, animatable, parsed(&Settings::sky, "r,g,b|FILE", "daylight", parseSky),
         "In place of the atmosphere: a uniform radiance, or an equirectangular .hdr or .exr", "W/sr/m²"},
        {"sky-intensity", heading, runs, animatable, number(&Settings::skyIntensity, 0, 1e12), "Multiplies the sky",
         "×"},
        {"sky-rotation", heading, runs, animatable, number(&Settings::skyRotation, -1e6, 1e6),
         "Turns a sky image about Y, in degrees", "°"},
        {"emissive-scale", heading, runs, animatable, number(&Settings::emissiveScale, 0, 1e12),
         "Multiplies every material's emission", "×"},
        {"lamp-radius", heading, runs, animatable, number(&Settings::lampRadius, 0, 1e9, "the scene's"),
         "Of every point and spot light that has no edit of it; it softens their shadows", "m"},
    };
}

std::vector<Setting> shadowSettings() {
    const std::string heading = "Shadows";
    return {
        {"sun-shadows", heading, images, rebuildsRenderers,
         choice<SunShadows>(shadows(&ShadowOptions::sun),
                            {{"traced", SunShadows::Traced}, {"filtered", SunShadows::Filtered}}),
         "By rays, which never leak, or from a shadow map, which costs less while the sun stands still"},
        {"shadow-sampler", heading, images, rebuildsRenderers,
         choice<ShadowSampler>(shadows(&ShadowOptions::sampler), {{"white", ShadowSampler::White},
                                                                  {"poisson", ShadowSampler::Poisson},
                                                                  {"sobol", ShadowSampler::Sobol},
                                                                  {"blue", ShadowSampler::Blue}}),
         "Where a pixel's taps go"},
        {"shadow-taps", heading, images, rebuildsRenderers, count(shadows(&ShadowOptions::taps), 1, 16),
         "In each pixel and frame"},
        {"shadow-radius", heading, images, rebuildsRenderers,
         number(shadows(&ShadowOptions::radius), 0, 1e9, "by the blocker"),
         "One radius for all of the sun's penumbrae, in scene units; it selects the filtered map", "m"},
        {"shadow-bias", heading, images, rebuildsRenderers, number(shadows(&ShadowOptions::bias), 0, 100),
         "Multiplies the height above a surface below which nothing shades it", "×"},
        {"shadow-map-size", heading, images, rebuildsRenderers,
         choice<uint32_t>(shadows(&ShadowOptions::mapSize),
                          {{"fitted", 0}, {"256", 256}, {"512", 512}, {"1024", 1024}, {"2048", 2048}, {"4096", 4096}}),
         "Texels along each cascade of the filtered map"},
        {"shadow-distance", heading, images, rebuildsRenderers,
         number(shadows(&ShadowOptions::distance), 1e-9, 1e12, "the whole scene"),
         "How far from the camera the filtered map must reach", "m"},
    };
}

std::vector<Setting> reflectionSettings() {
    const std::string heading = "Reflections";
    return {
        {"reflection-rays", heading, images, rebuildsRenderers,
         count(reflections(&ReflectionOptions::rays), 1, 100'000'000),
         "In a frame, for glossy surfaces; up to 4 x 4 pixels share one. A mirror has one in each pixel"},
        {"reflection-roughness", heading, images, rebuildsRenderers,
         number(reflections(&ReflectionOptions::maxRoughness), 0, 1),
         "A non-metal that is this rough takes the diffuse light in place of rays"},
        {"reflection-bounces", heading, images, rebuildsRenderers,
         count(reflections(&ReflectionOptions::bounces), 1, 8),
         "The most mirrors that a ray follows; the next one shows a blur"},
    };
}

} // namespace

DdgiOptions Settings::ddgiOptions() const {
    const DdgiOptions preset = ddgi.preset == DdgiPreset::Classic ? DdgiOptions::classic() : DdgiOptions();
    DdgiOptions options = ddgi;
    options.byteOffsets = byteOffsets.value_or(preset.byteOffsets);
    options.sharedBlend = sharedBlend.value_or(preset.sharedBlend);
    return options;
}

void Setting::apply(Settings& settings, std::string_view text) const {
    settings.given.insert(name);
    try {
        value.parse(settings, text);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("--{} {}: {}", name, text, error.what()));
    }
}

const std::vector<Setting>& allSettings() {
    static const std::vector<Setting> all = [] {
        std::vector<Setting> joined;
        for (const auto& group :
             {runSettings, sceneSettings, imageSettings, cameraSettings, lookSettings, lightSettings, shadowSettings,
              reflectionSettings, probeSettings, ddgiSettings, bakeSettings, relightSettings}) {
            std::ranges::move(group(), std::back_inserter(joined));
        }
        return joined;
    }();
    return all;
}

const Setting& settingNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const Setting& setting : allSettings()) {
        if (setting.name == name) {
            return setting;
        }
        names.push_back(setting.name);
    }
    throw UsageError(fmt::format("there is no option {}{}", name, suggestion(name, names)));
}

Invalidates invalidatedBetween(Settings before, Settings after) {
    Invalidates invalidated = Invalidates::Nothing;
    for (const Setting& setting : allSettings()) {
        if (setting.value.print && setting.value.print(before) != setting.value.print(after)) {
            invalidated = std::max(invalidated, setting.effect.invalidates);
        }
    }
    return invalidated;
}

} // namespace aglow::app
