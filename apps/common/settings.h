#pragma once

#include "common/edits.h"
#include "renderer/renderer.h"

#include <aglow/quality.h>

#include <functional>
#include <map>
#include <set>
#include <variant>

namespace aglow::app {

/// The parsed values of all settings. An empty optional means that the value is fitted to the scene.
struct Settings {
    std::string scene;
    std::vector<std::string> configs;
    assets::LoadOptions load;
    std::string device;
    renderer::Tracer tracer = renderer::Tracer::Auto;
    bool validate = false;
    bool json = false;

    uint32_t frames = 256;
    uint32_t warmup = 256;
    uint32_t every = 0;
    bool still = false;
    uint32_t movers = 0;
    uint32_t addedLamps = 0;
    uint32_t addedInstances = 0;
    uint32_t pieces = 1;
    bool streams = false;
    bool timestamps = true;
    bool measuresError = false;
    std::optional<dvec3> flyTo;
    std::string output;
    std::string outputConfig; ///< The config file that gave `output`, if one did.
    std::string points;
    float maxError = 10; ///< In percent.
    uint32_t views = 4;
    uint32_t referenceFrames = 0; ///< 0 is fitted to the size.
    bool playsPath = false;

    renderer::Gi gi = renderer::Gi::Ddgi;
    std::optional<renderer::Gi> wipe;
    renderer::Aov aov = renderer::Aov::Color;
    uvec2 size{1280, 720};
    std::optional<float> exposure;
    renderer::Look look;
    bool alphaMasks = true;
    Quality quality = Quality::Medium;
    renderer::RendererOptions renderer{.resolve = optionsFor(quality).resolve,
                                       .reflections = optionsFor(quality).reflections};

    float time = 0;
    float fps = 0; ///< 0 holds the time.

    std::string camera;
    std::optional<dvec3> eye, target;
    std::optional<float> fov;
    bool isViewTyped = false; ///< The command line names a camera, an eye or a target.

    std::optional<bool> daylight;
    std::optional<dvec3> sun;
    std::optional<vec3> sunIrradiance;
    float sunIntensity = 1;
    float sunAngle = 0.53F;
    float haze = 1;
    std::variant<std::monostate, vec3, std::string> sky;
    float skyIntensity = 1;
    float skyRotation = 0;
    float emissiveScale = 1;
    std::optional<float> lampRadius;

    DdgiOptions ddgi{.rayBoost = 3};
    BakeOptions bake;
    PrtOptions prt;
    std::string baked;
    std::optional<bool> byteOffsets, sharedBlend; ///< Empty for the preset's default.
    DdgiOptions ddgiOptions() const;              ///< `ddgi`, with those two filled in.

    Edits edits;

    std::set<std::string> given; ///< The names of the options that were set.

    /// The changes from `--at`, keyed by the number of frames that run before each.
    std::multimap<uint32_t, std::function<void(Settings&)>> changes;
};

/// The commands, as bits.
enum Command : uint32_t { Render = 1, Sample = 2, Bench = 4, Info = 8, Baking = 16, Check = 32, View = 64 };

/// What the viewer must rebuild when a setting changes. Each level includes those before it.
enum class Invalidates {
    Nothing,   ///< The setting is read anew wherever it is used.
    Renderers, ///< The per-camera renderers, with their images and history. The probes keep their light.
    Lighting,  ///< The GI technique, whose probes start again.
    Model,     ///< The scene, which is loaded again from its file.
};

/// The part of the program that reads a setting. If that part does not run, the user is told that the setting does
/// nothing (see `whyUnused`).
enum class UsedBy {
    Any,
    Lookup,         ///< The per-pixel probe lookup, which the final gather replaces.
    ProbePlacement, ///< Both DDGI and the baker. A bake that is read from a file has its probes placed already.
    Ddgi,
    Baker,
    BakeLoader,
    Relighting,
};

/// What a setting affects.
struct Effect {
    Invalidates invalidates = Invalidates::Nothing;
    UsedBy usedBy = UsedBy::Any;

    /// `--at` may change it, and the viewer lets a number be dragged. It must invalidate nothing, because the commands
    /// without a window rebuild nothing during a run.
    bool canChangeMidRun = false;

    /// It belongs to one run, and not to the scene's look. The viewer does not list it, and does not save a value that
    /// was typed on the command line.
    bool isPerRun = false;

    /// It sets the camera's viewpoint. Undo leaves it alone, and changing it does not count as unsaved work.
    bool isViewpoint = false;
};

/// A setting's one declaration. The flags, the config file, `--at`, the viewer and the reference page come from it.
struct Setting {
    enum class Kind { Other, Words, Number, Count, Choice };

    struct Value {
        std::string form;        ///< Such as "x,y,z". Empty for a flag.
        std::string defaultText; ///< The default, in words.
        std::function<void(Settings&, std::string_view)> parse;
        /// Formats the value as `parse` accepts it. It gives an empty text for a value that is fitted.
        std::function<std::string(Settings&)> print;
        Kind kind = Kind::Other;
        double min = 0, max = 0;
    };

    std::string name;
    std::string heading;   ///< The title that it is listed under. This is only text: no behaviour depends on it.
    uint32_t commands = 0; ///< The Command bits of those that accept it.
    Effect effect;
    Value value;
    std::string help;
    const char* unit = ""; ///< As the viewer shows it after a number.

    /// Throws a UsageError that names the setting.
    void apply(Settings& settings, std::string_view text) const;
};

const std::vector<Setting>& allSettings();

/// Throws a UsageError, with a suggestion, if there is none.
const Setting& settingNamed(std::string_view name);

/// What must be rebuilt to go from one set of values to another: the highest level among the settings that differ.
Invalidates invalidatedBetween(Settings before, Settings after);

} // namespace aglow::app
