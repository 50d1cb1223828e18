#include "common/level.h"

#include "assets/daylight.h"
#include "assets/files.h"
#include "assets/framing.h"
#include "common/text.h"
#include "renderer/capacity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtx/rotate_vector.hpp>

namespace aglow::app {
namespace {

std::string skyFileOf(const Settings& settings) {
    const std::string* file = std::get_if<std::string>(&settings.sky);
    return file != nullptr ? *file : "";
}

// A camera also answers to its name in another case, to its other name, and to its number.
assets::ModelCamera cameraByAlias(const std::vector<assets::ModelCamera>& cameras, const Settings& settings) {
    const std::string wanted = assets::lowerCase(settings.camera);
    std::vector<std::string> names;
    for (const assets::ModelCamera& camera : cameras) {
        const std::string number = std::to_string(names.size());
        if (wanted == assets::lowerCase(camera.name) || wanted == assets::lowerCase(camera.otherName) ||
            wanted == number) {
            return camera;
        }
        names.push_back(camera.name.empty() ? number : camera.name);
    }
    throw UsageError(fmt::format("--camera {}: {} has {}{}", settings.camera, settings.scene,
                                 names.empty() ? "no camera" : "only ", fmt::join(names, ", ")));
}

} // namespace

Level::Level(Context& context, assets::Model model, const Settings& settings, std::optional<dvec3> focus,
             uint64_t reservedTriangles) try
    : model_(std::move(model)), scene_(renderer::createSceneFor(model_, context, reservedTriangles)),
      objects_(model_, scene_, settings.alphaMasks), aspect_(static_cast<double>(settings.size.x) / settings.size.y) {
    objects_.update(settings, settings.time);
    const dvec3 eye = focus ? *focus : viewpoint(settings).eye;
    if (const std::optional<Box> bounds = scene_.bounds()) {
        orThrow(scene_.setOrigin(toPosition(glm::clamp(eye, toGlm(bounds->min), toGlm(bounds->max)))));
    } else if (model_.rig.tracks.empty() && !model_.instances.empty() &&
               std::ranges::none_of(settings.edits.objects, [](const auto& entry) { return entry.second.hidden; })) {
        throw std::runtime_error(settings.scene + ": none of its triangles has any area");
    }
} catch (const Failure& failure) {
    const bool isLarge = failure.code() == ErrorCode::LimitExceeded;
    throw std::runtime_error(
        fmt::format("{}: {}{}", settings.scene, failure.what(), isLarge ? ", or use another --device" : ""));
}

std::vector<assets::ModelCamera> Level::cameras(const Settings& settings) const {
    std::vector<assets::ModelCamera> all = model_.cameras;
    for (const auto& [name, bookmark] : settings.edits.cameras) {
        const auto same = std::ranges::find(all, name, &assets::ModelCamera::name);
        (same != all.end() ? *same : all.emplace_back()) = assets::ModelCamera{name, bookmark.viewpoint()};
    }
    return all;
}

std::optional<assets::ModelCamera> Level::camera(const Settings& settings) const {
    const std::string& name = settings.camera;
    if (name.empty()) {
        return model_.cameras.empty() ? std::nullopt : std::optional(model_.cameras.front());
    }
    if (const auto bookmark = settings.edits.cameras.find(name); bookmark != settings.edits.cameras.end()) {
        return assets::ModelCamera{name, bookmark->second.viewpoint()};
    }
    const auto exact = std::ranges::find(model_.cameras, name, &assets::ModelCamera::name);
    return exact != model_.cameras.end() ? *exact : cameraByAlias(cameras(settings), settings);
}

assets::Viewpoint Level::viewpoint(const Settings& settings) const {
    if (ownViewpoint) {
        return *ownViewpoint;
    }
    const std::optional<assets::ModelCamera> own = camera(settings);
    if (!own && !fitted_ && !(settings.eye && settings.target)) {
        fitted_ = assets::defaultViewpoint(model_, aspect_);
    }
    assets::Viewpoint view = own ? own->viewpoint : fitted_.value_or(assets::Viewpoint());
    if (settings.eye || settings.target) {
        // If only the eye is given, a camera from the scene keeps its direction, and a fitted one keeps its target.
        const dvec3 eye = settings.eye.value_or(view.eye);
        const dvec3 ownTarget = own ? eye + view.target - view.eye : view.target;
        view = {.eye = eye,
                .target = settings.target.value_or(ownTarget),
                .fovDegrees = own ? view.fovDegrees : assets::Viewpoint().fovDegrees,
                .height = settings.camera.empty() ? 0 : view.height};
    }
    if (settings.fov) {
        view.fovDegrees = *settings.fov;
        view.height = 0;
    }
    return view;
}

bool Level::needsDaylight(const Settings& settings) const {
    if (!model_.hasOwnLight()) {
        return true;
    }
    const assets::Viewpoint view = viewpoint(settings); // In `sample` the eye may equal the target.
    return !assets::ownLightsLightView(model_, view.eye != view.target ? view : assets::defaultViewpoint(model_),
                                       aspect_);
}

bool Level::choosesDaylight(const Settings& settings) const {
    if (!daylight_) {
        daylight_ = needsDaylight(settings);
    }
    return *daylight_;
}

bool Level::hasDaylight(const Settings& settings) const {
    return settings.daylight ? *settings.daylight : choosesDaylight(settings);
}

std::string Level::daylightNotice(const Settings& settings) const {
    if (!daylight_ || settings.daylight) {
        return "";
    }
    if (!*daylight_) {
        return "daylight is off, since the scene's own lights light the view; --daylight on adds it";
    }
    return fmt::format("daylight is on, since {}; --daylight off removes it",
                       model_.hasOwnLight() ? "the scene's own lights leave the view dark" : "the scene has no lights");
}

bool Level::hasAtmosphere(const Settings& settings) const {
    return settings.sky.index() == 0 && hasDaylight(settings);
}

Atmosphere Level::atmosphere(const Settings& settings) const {
    return {.toSun = toVec3(glm::rotateY(settings.sun.value_or(assets::daylightToSun), sunTurnRadians)),
            .haze = settings.haze};
}

Sun Level::sun(const Settings& settings) const {
    // A sky image brings its own sun.
    const bool sunny = settings.sunIrradiance || settings.sun || (skyFileOf(settings).empty() && hasDaylight(settings));
    Sun sun{.toSun = atmosphere(settings).toSun, .diameterRadians = glm::radians(settings.sunAngle)};
    const vec3 irradiance = settings.sunIrradiance    ? *settings.sunIrradiance
                            : hasAtmosphere(settings) ? toGlm(sunThrough(atmosphere(settings)).irradiance)
                            : sunny                   ? assets::daylightSun
                                                      : vec3(0);
    sun.irradiance = toRgb(irradiance * settings.sunIntensity);
    return sun;
}

// What multiplies the sky's image or its atmosphere, or else its one colour.
vec3 Level::skyFactor(const Settings& settings) const {
    const vec3* color = std::get_if<vec3>(&settings.sky);
    return (color != nullptr ? *color : vec3(settings.sky.index() != 0 || hasDaylight(settings) ? 1 : 0)) *
           settings.skyIntensity;
}

void Level::readSky(const Settings& settings) {
    if (const std::string file = skyFileOf(settings); file != skyFile_) {
        const assets::FloatImage image = file.empty() ? assets::FloatImage() : assets::readLinearImage(file);
        orThrow(scene_.setSkyImage({image.width, image.height, image.pixels}));
        skyFile_ = file;
    }
}

void Level::update(const Settings& settings, double seconds) {
    readSky(settings);
    if (hasAtmosphere(settings)) {
        orThrow(scene_.setAtmosphere(atmosphere(settings)));
    } else if (hadAtmosphere_ && skyFile_.empty()) {
        orThrow(scene_.setSkyImage({}));
    }
    hadAtmosphere_ = hasAtmosphere(settings);
    orThrow(scene_.setSky({toRgb(skyFactor(settings)), glm::radians(settings.skyRotation)}));
    orThrow(scene_.setSun(sun(settings)));
    objects_.update(settings, seconds);
}

} // namespace aglow::app
