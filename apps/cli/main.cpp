#include "assets/trial_run.h"
#include "cli/commands.h"
#include "common/config.h"
#include "common/console.h"
#include "common/text.h"
#include "renderer/capacity.h"
#include "viewer/view.h"

#include <aglow/version.h>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace aglow::app {
namespace {

constexpr int failed = 1;
constexpr int usageError = 2;

constexpr const char* sceneHelp = "A .gltf, .glb, .obj, .fbx or .ply file, or the built-in cornell, atrium or lobby";

// The command line's values. They stay text until the config files have been read, since they are applied after those.
struct CommandLine {
    std::string scene;
    std::vector<std::string> configs;
    std::vector<Request::Option> options;
};

void addOption(CLI::App& app, const Setting& setting, CommandLine& commandLine) {
    const std::string names = (setting.name == "output" ? "-o,--" : "--") + setting.name;
    const std::string& defaultText = setting.value.defaultText;
    const std::string help = defaultText.empty() ? setting.help : fmt::format("{} [{}]", setting.help, defaultText);
    if (setting.value.form.empty()) {
        app.add_flag_callback(
               names,
               [&] {
                   commandLine.options.push_back({&setting, "on", true});
               },
               help)
            ->group(setting.heading);
        return;
    }
    app.add_option(names, CLI::callback_t(), help)
        ->each([&](const std::string& text) {
            commandLine.options.push_back({&setting, text, true});
        })
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->type_name(setting.value.form)
        ->group(setting.heading);
}

CLI::App* addCommand(CLI::App& app, Command command, const std::string& name, const std::string& help,
                     CommandLine& commandLine) {
    CLI::App* sub = app.add_subcommand(name, help)->allow_extras();
    sub->add_option("SCENE", commandLine.scene, sceneHelp)->type_name("");
    sub->add_option("--config", commandLine.configs, "Any options, as TOML; those on the command line win")
        ->type_name("FILE")
        ->allow_extra_args(false);
    for (const Setting& setting : allSettings()) {
        if ((setting.commands & command) != 0) {
            addOption(*sub, setting, commandLine);
        }
    }
    return sub;
}

void rejectUnknownArguments(const CLI::App& app) {
    const std::vector<std::string> leftovers = app.remaining(true);
    const auto word = std::ranges::find_if(leftovers, [](const std::string& text) { return text != "--"; });
    if (app.get_subcommands().empty()) {
        const std::vector<std::string> names{"view", "render", "sample", "bake", "check", "bench", "info", "options"};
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

Request requestOf(const CommandLine& commandLine, Command command, const std::string& name) {
    Request request{command, commandLine.scene};
    for (const std::string& config : commandLine.configs) {
        readConfig(config, request);
    }
    request.addTyped(commandLine.options);
    const Settings settings = settingsOf(request);
    if (settings.streams && (command & (Render | Bench)) != 0) {
        if (!settings.scene.empty() || settings.gi == renderer::Gi::Prt) {
            throw UsageError("--stream makes its own scene as it goes, so it takes neither a scene nor --gi prt");
        }
    } else if (command != Info && command != View && settings.scene.empty()) {
        throw UsageError(name + " needs a scene: a file, or the built-in cornell, atrium or lobby");
    }
    if ((command & (Render | Bench | Check)) != 0) {
        renderer::checkedImageSize(settings.size);
    }
    if (settings.changes.lower_bound(settings.frames + (command == Bench ? settings.warmup : 0)) !=
        settings.changes.end()) {
        warn("an --at comes after the last frame, and so does nothing");
    }
    for (const Request::Option& option : commandLine.options) {
        if (const std::string why = whyUnused(*option.setting, settings, command); !why.empty()) {
            warn(fmt::format("--{} does nothing {}", option.setting->name, why));
        }
    }
    return request;
}

int run(int argumentCount, char** arguments) {
    const auto launch = std::chrono::steady_clock::now();
    CLI::App app("Real-time global illumination for any Vulkan GPU", "aglow");
    app.set_version_flag("--version",
                         fmt::format("aglow {}.{}.{}", AGLOW_VERSION_MAJOR, AGLOW_VERSION_MINOR, AGLOW_VERSION_PATCH));
    app.allow_extras()->require_subcommand(0, 1);
    CommandLine commandLine;
    std::map<const CLI::App*, std::function<void()>> actions;
    const auto add = [&](Command command, const std::string& name, const char* help,
                         const std::function<void(Settings)>& action) {
        actions[addCommand(app, command, name, help, commandLine)] = [=, &commandLine] {
            action(settingsOf(requestOf(commandLine, command, name)));
        };
    };
    actions[addCommand(app, View, "view", "Open a scene in a window, and play with its light", commandLine)] = [&] {
#ifdef AGLOW_NO_VIEWER
        throw std::runtime_error("this build has no viewer: build with -DAGLOW_BUILD_VIEWER=ON, or write a picture "
                                 "with `aglow render SCENE -o picture.png`");
#else
        view(requestOf(commandLine, View, "view"));
#endif
    };
    add(Render, "render", "Render a picture, or a sequence", render);
    add(Sample, "sample", "Print indirect irradiance at points", sample);
    add(Baking, "bake", "Bake probes to a file", bake);
    actions[addCommand(app, Check, "check", "Hold the picture against the reference", commandLine)] = [&] {
        check(requestOf(commandLine, Check, "check"));
    };
    add(Bench, "bench", "Measure GPU time, rays and memory",
        [&](Settings settings) { bench(std::move(settings), launch); });
    add(Info, "info", "List the devices, or describe a scene or a bake", info);
    actions[app.add_subcommand("options", "Print every option, as Markdown")] = printOptionReference;
    try {
        app.parse(argumentCount, arguments);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    rejectUnknownArguments(app);
    const std::function<void()>& action = actions.at(app.get_subcommands().front());
    try {
        action();
    } catch (const renderer::RayQueryFailure& failure) {
        warn(fmt::format("ray queries failed, so it starts again with --tracer compute: {}", failure.what()));
        commandLine.options.push_back({&settingNamed("tracer"), "compute", true});
        action();
    }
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
} // namespace aglow::app

int main(int argumentCount, char** arguments) {
    using namespace aglow::app;
    aglow::assets::Trial::serve(std::span(arguments, argumentCount));
    useUtf8Console();
    try {
        return run(argumentCount, arguments);
    } catch (const UsageError& error) {
        return report(error.what(), usageError);
    } catch (const std::bad_alloc&) {
        return report("out of memory", failed);
    } catch (const std::exception& error) {
        return report(error.what(), failed);
    }
}
