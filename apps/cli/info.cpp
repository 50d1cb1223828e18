#include "cli/commands.h"
#include "common/bakes.h"
#include "common/text.h"

namespace aglow::app {
namespace {

Json describeDevices() {
    Json devices = Json::array();
    for (const renderer::DeviceInfo& device : renderer::VulkanInstance().devices()) {
        devices.push_back({{"index", devices.size()},
                           {"name", device.name},
                           {"kind", device.kind},
                           {"driver", device.driver},
                           {"vulkan", device.vulkanVersion},
                           {"ray_query", device.hasRayQuery},
                           {"memory_mb", device.memoryBytes / 1'000'000}});
    }
    return {{"devices", devices}};
}

Json describeScene(const Settings& settings) {
    const assets::Model model = assets::loadModel(settings.scene, settings.load);
    std::ranges::for_each(model.warnings, warn);
    std::ranges::for_each(model.notices, tell);
    const WorldBox bounds = model.bounds();
    const auto emits = [](const assets::ModelMaterial& entry) { return entry.material.emission != Rgb{}; };
    Json scene = {{"triangles", model.triangleCount()},
                  {"meshes", model.meshes.size()},
                  {"instances", model.instances.size()},
                  {"textures", model.textures.size()},
                  {"emissive_materials", std::ranges::count_if(model.materials, emits)},
                  {"bounds", {{"min", toJson(bounds.min)}, {"max", toJson(bounds.max)}}},
                  {"lights", Json::array()},
                  {"cameras", Json::array()},
                  {"animation_s", model.rig.seconds}};
    for (const auto& [light, name, node] : model.lights) {
        scene["lights"].push_back({{"kind", lampKindNames.at(static_cast<size_t>(light.kind))},
                                   {"intensity", toJson(toGlm(light.intensity))},
                                   {"position", toJson(toGlm(light.position))},
                                   {"direction", toJson(toGlm(light.direction))},
                                   {"name", name}});
    }
    for (const assets::ModelCamera& camera : model.cameras) {
        scene["cameras"].push_back({{"name", camera.name},
                                    {"eye", toJson(camera.viewpoint.eye)},
                                    {"target", toJson(camera.viewpoint.target)},
                                    {"fov", camera.viewpoint.fovDegrees}});
        if (camera.viewpoint.height > 0) {
            scene["cameras"].back()["orthographic_height"] = camera.viewpoint.height;
        }
    }
    return scene;
}

void printDevices(const Json& report) {
    for (const Json& device : report["devices"]) {
        const auto text = [&](const char* key) { return device[key].get<std::string>(); };
        fmt::print("{}: {} ({}, {} MB, Vulkan {}, {}{})\n", device["index"].dump(), text("name"), text("kind"),
                   device["memory_mb"].dump(), text("vulkan"), device["ray_query"] ? "ray queries, " : "",
                   text("driver"));
    }
}

void printScene(const Json& scene) {
    const auto row = [](const std::string& label, const std::string& value) { fmt::print("{:<20}{}\n", label, value); };
    for (const char* key : {"triangles", "meshes", "instances", "textures"}) {
        row(key, scene[key].dump());
    }
    row("emissive materials", scene["emissive_materials"].dump());
    row("bounds", tripleText(scene["bounds"]["min"]) + " to " + tripleText(scene["bounds"]["max"]));
    row("lights", std::to_string(scene["lights"].size()));
    for (const Json& light : scene["lights"]) {
        const bool distant = light["kind"] == "directional";
        row("  " + light["kind"].get<std::string>(),
            fmt::format("{} {} {} \"{}\"", tripleText(light["intensity"]), distant ? "along" : "at",
                        tripleText(light[distant ? "direction" : "position"]), printable(light["name"])));
    }
    row("cameras", std::to_string(scene["cameras"].size()));
    for (const Json& camera : scene["cameras"]) {
        row("  " + printable(camera["name"]) + " ",
            fmt::format("--eye={} --target={} {}", tripleText(camera["eye"]), tripleText(camera["target"]),
                        camera.contains("orthographic_height")
                            ? "(orthographic)"
                            : fmt::format("--fov={:.4g}", camera["fov"].get<double>())));
    }
    if (const double seconds = scene["animation_s"]; seconds > 0) {
        row("animation", fmt::format("{:.4g} s", seconds));
    }
}

} // namespace

void info(const Settings& settings) {
    if (isBake(settings.scene)) {
        Json report = describeBake(readBake(settings.scene).index);
        report["file_bytes"] = std::filesystem::file_size(settings.scene);
        settings.json ? printJson(report) : printBake(report);
        return;
    }
    const Json report = settings.scene.empty() ? describeDevices() : describeScene(settings);
    if (settings.json) {
        printJson(report);
    } else if (settings.scene.empty()) {
        printDevices(report);
    } else {
        printScene(report);
    }
}

} // namespace aglow::app
