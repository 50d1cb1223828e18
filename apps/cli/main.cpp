#include "commands.h"
#include "config.h"
#include "text.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace aglow::cli {
namespace {

constexpr int failed = 1;
constexpr int wrongCall = 2;

// What was typed, kept as text until the config file has had its say.
struct Call {
    std::string scene;
    std::vector<std::string> configs;
    std::vector<std::pair<const Setting*, std::string>> options;
};

void addOption(CLI::App& app, const Setting& setting, Call& call) {
    const std::string names = (setting.name == "output" ? "-o,--" : "--") + setting.name;
    const std::string& fallback = setting.value.fallback;
    const std::string help = fallback.empty() ? setting.help : fmt::format("{} [{}]", setting.help, fallback);
    if (setting.value.form.empty()) {
        app.add_flag_callback(
               names, [&] { call.options.emplace_back(&setting, "on"); }, help)
            ->group(setting.group);
        return;
    }
    app.add_option(names, CLI::callback_t(), help)
        ->each([&](const std::string& text) { call.options.emplace_back(&setting, text); })
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->type_name(setting.value.form)
        ->group(setting.group);
}

CLI::App* addCommand(CLI::App& app, Command command, const std::string& name, const std::string& help, Call& call) {
    CLI::App* sub = app.add_subcommand(name, help)->allow_extras();
    sub->add_option("SCENE", call.scene, "A .gltf, .glb or .obj file, or the built-in cornell or atrium")
        ->type_name("");
    sub->add_option("--config", call.configs, "Any options, as TOML; those on the command line win")
        ->type_name("FILE")
        ->allow_extra_args(false);
    for (const Setting& setting : allSettings()) {
        if ((setting.commands & command) != 0) {
            addOption(*sub, setting, call);
        }
    }
    return sub;
}

void refuseLeftovers(const CLI::App& app) {
    const std::vector<std::string> leftovers = app.remaining(true);
    const auto word = std::ranges::find_if(leftovers, [](const std::string& text) { return text != "--"; });
    if (app.get_subcommands().empty()) {
        const std::vector<std::string> names{"render", "sample", "bake", "check", "bench", "info", "options"};
        throw UsageError(word == leftovers.end()
                             ? fmt::format("give a command: {}; --help says more", fmt::join(names, ", "))
                             : fmt::format("there is no command {}{}", *word, suggestion(*word, names)));
    }
    if (word != leftovers.end()) {
        const std::string name = word->starts_with("--") ? settingNamed(word->substr(2, word->find('=') - 2)).name : "";
        throw UsageError(fmt::format("{} does not take {}", app.get_subcommands().front()->get_name(),
                                     name.empty() ? *word : "--" + name));
    }
}

Settings withOptions(Settings settings, const Call& call) {
    for (const std::string& config : call.configs) {
        applyConfig(settings, config);
    }
    for (const auto& [setting, text] : call.options) {
        setting->apply(settings, text);
    }
    return settings;
}

// What the other options start from, wherever --quality and --baked stand among them.
Settings defaultsOf(const Call& call, const std::string& command) {
    const Settings asked = withOptions({}, call);
    const QualityOptions level = optionsFor(asked.quality);
    Settings settings{.scene = call.scene, .ddgi = level.ddgi, .bake = level.bake, .prt = level.prt};
    settings.renderer.resolve = level.resolve;
    // Asking how pixels read the probes implies that they do.
    settings.renderer.resolve.gather &= !asked.given.contains("resolution") && !asked.given.contains("lookup");
    settings.renderer.resolve.occlusion = asked.ddgi.preset != DdgiPreset::Classic;
    settings.gi = asked.baked.empty() ? settings.gi : renderer::Gi::Prt;
    if (command == "bench" || command == "check") {
        settings.size = command == "bench" ? uvec2(1920, 1080) : uvec2(640, 360);
    }
    return settings;
}

// Empty if the option takes effect.
std::string whyUnused(const Setting& option, const Settings& settings, const std::string& command) {
    const bool isBaked = command == "bake" || settings.gi == renderer::Gi::Prt;
    if (option.group == "Live probes" && settings.gi != renderer::Gi::Ddgi) {
        return "without --gi ddgi";
    }
    if ((option.group == "Baking" || option.group == "Relighting") && !isBaked) {
        return "without --gi prt";
    }
    const bool shapesBake = option.group == "Probes" || (option.group == "Baking" && option.name != "baked");
    if (shapesBake && command != "bake" && isBaked && !settings.baked.empty()) {
        return "with --baked: give it to aglow bake";
    }
    const bool shapesLookup = option.name == "resolution" || option.name == "lookup" || option.name == "occlusion";
    return shapesLookup && settings.renderer.resolve.gather ? "without --gather off" : "";
}

Settings settingsOf(const Call& call, const std::string& command) {
    Settings settings = withOptions(defaultsOf(call, command), call);
    if (command != "info" && settings.scene.empty()) {
        throw UsageError(command + " needs a scene: a file, or the built-in cornell or atrium");
    }
    if (command != "info" && command != "sample" && settings.eye && settings.eye == settings.target) {
        throw UsageError("--eye and --target are the same point");
    }
    if (settings.changes.lower_bound(settings.frames + (command == "bench" ? settings.warmup : 0)) !=
        settings.changes.end()) {
        warn("an --at comes after the last frame, and so does nothing");
    }
    if (!renderer::canShow(settings.gi, settings.aov)) {
        throw UsageError(renderer::canShow(renderer::Gi::Ddgi, settings.aov) ? "this --aov needs --gi ddgi"
                                                                             : "this --aov needs --gi prt");
    }
    if (settings.renderer.resolve.lookup == Lookup::Exact && settings.gi != renderer::Gi::Prt) {
        throw UsageError("--lookup exact needs --gi prt");
    }
    const BakeOptions& baking = settings.bake;
    if (!std::ranges::is_sorted(
            std::array{baking.finestLayer, baking.gapLayer, baking.surfaceLayer, baking.coarsestLayer})) {
        throw UsageError("--finest-layer, --gap-layer, --surface-layer and --coarsest-layer must not fall");
    }
    if (baking.raysPerProbe % 64 != 0) {
        throw UsageError("--bake-rays must be a multiple of 64");
    }
    for (const auto& [option, text] : call.options) {
        if (const std::string why = whyUnused(*option, settings, command); !why.empty()) {
            warn(fmt::format("--{} does nothing {}", option->name, why));
        }
    }
    return settings;
}

int run(int argumentCount, char** arguments) {
    const auto launch = std::chrono::steady_clock::now();
    CLI::App app("Real-time global illumination for any Vulkan GPU", "aglow");
    app.set_version_flag("--version", "aglow " AGLOW_VERSION);
    app.allow_extras()->require_subcommand(0, 1);
    Call call;
    const auto settings = [&] { return settingsOf(call, app.get_subcommands().front()->get_name()); };
    const std::map<const CLI::App*, std::function<void()>> actions{
        {addCommand(app, Render, "render", "Render a picture", call), [&] { render(settings()); }},
        {addCommand(app, Sample, "sample", "Print indirect irradiance at points", call), [&] { sample(settings()); }},
        {addCommand(app, Baking, "bake", "Bake probes to a file", call), [&] { bake(settings()); }},
        {addCommand(app, Check, "check", "Hold the light against the path tracer", call), [&] { check(settings()); }},
        {addCommand(app, Bench, "bench", "Measure GPU time, rays and memory", call),
         [&] { bench(settings(), launch); }},
        {addCommand(app, Info, "info", "List the devices, or describe a scene or a bake", call),
         [&] { info(settings()); }},
        {app.add_subcommand("options", "Print every option, as Markdown"), printOptionReference}};
    try {
        app.parse(argumentCount, arguments);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    refuseLeftovers(app);
    actions.at(app.get_subcommands().front())();
    if (std::fflush(stdout) != 0) {
        throw std::runtime_error("cannot write to standard output");
    }
    return 0;
}

int report(const char* message, int status) {
    (void)std::fprintf(stderr, "aglow: %s\n", printable(message).c_str());
    return status;
}

} // namespace
} // namespace aglow::cli

int main(int argumentCount, char** arguments) {
    using namespace aglow::cli;
    try {
        return run(argumentCount, arguments);
    } catch (const UsageError& error) {
        return report(error.what(), wrongCall);
    } catch (const std::bad_alloc&) {
        return report("out of memory", failed);
    } catch (const std::exception& error) {
        return report(error.what(), failed);
    }
}
