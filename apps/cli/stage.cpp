#include "stage.h"

#include "assets/framing.h"
#include "bakes.h"
#include "progress.h"
#include "renderer/baking.h"
#include "text.h"

#include <glm/gtx/rotate_vector.hpp>

#include <future>

namespace aglow::cli {
namespace {

constexpr dvec3 daylightToSun(-0.22, 0.92, 0.33);
constexpr vec3 daylightSun(10, 9.4F, 8.4F);
constexpr vec3 daylightSky(0.35F, 0.5F, 0.8F);

DdgiOptions ddgiOptionsOf(const Settings& settings) {
    const DdgiOptions preset = settings.ddgi.preset == DdgiPreset::Classic ? DdgiOptions::classic() : DdgiOptions();
    DdgiOptions options = settings.ddgi;
    options.sharedBlend = settings.sharedBlend.value_or(preset.sharedBlend);
    options.packRays = settings.packRays.value_or(preset.packRays);
    return options;
}

} // namespace

Stage::Stage(Settings initial, bool timePasses) : settings(std::move(initial)) {
    renderer::HostOptions options{.device = settings.device, .tracer = settings.tracer, .timePasses = timePasses};
    if (settings.validate) {
        options.validation = [this](const std::string& message) {
            warn(message);
            ++validationMessages_;
        };
    }
    // A driver takes about as long to start as a scene to load.
    auto opening = std::async(std::launch::async, [&] { return std::make_unique<renderer::Host>(options); });
    std::optional<Bake> stored = settings.gi == renderer::Gi::Prt && !settings.baked.empty()
                                     ? std::optional(readBake(settings.baked))
                                     : std::nullopt;
    model_ = assets::loadModel(settings.scene);
    std::ranges::for_each(model_.warnings, warn);
    wantsDaylight_ = !model_.hasOwnLight();
    if (!model_.cameras.empty() || !settings.eye || !settings.target) {
        ownViewpoint_ = assets::defaultViewpoint(model_);
    }
    host_ = opening.get();

    scene_ = orThrow(Scene::create(host_->context(), assets::sceneOptionsFor(model_)));
    handles_ = assets::addToScene(model_, *scene_, settings.alphaMasks);
    if (!scene_->bounds()) {
        throw std::runtime_error(settings.scene + ": none of its triangles has any area");
    }
    const WorldBox bounds = toGlm(*scene_->bounds());
    orThrow(scene_->setOrigin(toPosition(glm::clamp(shot().viewpoint.eye, bounds.low, bounds.high))));
    light(std::move(stored));
}

void Stage::light(std::optional<Bake> stored) {
    if (settings.gi != renderer::Gi::Prt) {
        lighting_.emplace(*scene_, settings.gi, ddgiOptionsOf(settings));
        return;
    }
    if (stored && !stored->index.isOf(*scene_)) {
        warn(settings.baked + " was baked from other geometry than " + settings.scene + "'s: bake it again");
    }
    const Bake whole = stored ? *std::move(stored) : bake();
    baked_ = whole.index;
    lighting_.emplace(*scene_, whole, settings.prt);
}

Bake Stage::bake() {
    Progress progress(100, "baking: step");
    return renderer::bake(*host_, *scene_, settings.bake,
                          [&](float share) { progress.show(std::max(1U, static_cast<uint32_t>(100 * share))); });
}

renderer::Renderer Stage::createRenderer() {
    try {
        return {*lighting_, settings.size, settings.renderer};
    } catch (const Failure& failure) {
        throw std::runtime_error(std::string("--size is too large: ") + failure.what());
    }
}

renderer::Shot Stage::shot() const {
    assets::Viewpoint viewpoint = ownViewpoint_;
    if (settings.eye || settings.target) {
        // An eye alone keeps the scene's own camera facing as it did, and a fitted one on its target.
        const dvec3 eye = settings.eye.value_or(viewpoint.eye);
        const dvec3 ownTarget = model_.cameras.empty() ? viewpoint.target : eye + viewpoint.target - viewpoint.eye;
        viewpoint = {.eye = eye,
                     .target = settings.target.value_or(ownTarget),
                     .fovDegrees = model_.cameras.empty() ? assets::Viewpoint().fovDegrees : viewpoint.fovDegrees};
    }
    viewpoint.fovDegrees = settings.fov ? *settings.fov : viewpoint.fovDegrees;
    return {viewpoint, settings.aov, settings.exposure};
}

void Stage::look(const assets::Viewpoint& viewpoint) {
    ownViewpoint_ = viewpoint;
}

void Stage::applyLight() {
    const std::string* file = std::get_if<std::string>(&settings.sky);
    if (const std::string wanted = file != nullptr ? *file : ""; wanted != skyFile_) {
        const assets::FloatPicture image = file != nullptr ? assets::readLinearPicture(wanted) : assets::FloatPicture();
        orThrow(scene_->setSkyImage({image.width, image.height, image.pixels}));
        skyFile_ = wanted;
    }
    vec3 sky = wantsDaylight_ ? daylightSky : vec3(0);
    if (settings.sky.index() != 0) {
        sky = file != nullptr ? vec3(1) : std::get<vec3>(settings.sky);
    }
    orThrow(scene_->setSky({toRgb(sky * settings.skyIntensity), glm::radians(settings.skyRotation)}));

    // A sky image brings its own sun.
    const bool sunny = settings.sun || (wantsDaylight_ && file == nullptr);
    orThrow(scene_->setSun({.toSun = toVec3(glm::rotateY(settings.sun.value_or(daylightToSun), sunTurnRadians)),
                            .irradiance = toRgb(settings.sunIrradiance.value_or(sunny ? daylightSun : vec3(0))),
                            .diameterRadians = glm::radians(settings.sunAngle)}));

    if (std::exchange(emissiveScale_, settings.emissiveScale) != settings.emissiveScale) {
        for (size_t i = 0; i < handles_.materials.size(); ++i) {
            Material material = handles_.materialValues[i];
            material.emission = toRgb(toGlm(material.emission) * emissiveScale_);
            orThrow(scene_->setMaterial(handles_.materials[i], material));
        }
    }
    if (std::exchange(lampRadius_, settings.lampRadius) != settings.lampRadius) {
        for (size_t i = 0; i < handles_.lights.size(); ++i) {
            Light light = model_.lights[i];
            light.radius = lampRadius_.value_or(light.radius);
            orThrow(scene_->setLight(handles_.lights[i], light));
        }
    }
}

void Stage::frame(const std::function<void(VkCommandBuffer)>& record) {
    for (auto [change, end] = settings.changes.equal_range(lighting_->frame()); change != end; ++change) {
        change->second(settings);
    }
    applyLight();
    if (Prt* prt = lighting_->prt()) {
        orThrow(prt->setOptions(settings.prt));
    }
    host_->frame([&](VkCommandBuffer commands) {
        const auto start = std::chrono::steady_clock::now();
        lighting_->record(commands, shot().viewpoint.eye);
        record(commands);
        recordingTime = std::chrono::steady_clock::now() - start;
    });
}

void Stage::finish() {
    host_->waitUntilIdle();
    if (validationMessages_ != 0) {
        throw std::runtime_error("the validation layer gave " + std::to_string(validationMessages_) + " messages");
    }
}

} // namespace aglow::cli
