#include "cli/commands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace aglow::app {
namespace {

std::string commandsOf(const Setting& setting) {
    constexpr std::array<std::pair<Command, const char*>, 7> names{{{Render, "render"},
                                                                    {Sample, "sample"},
                                                                    {Bench, "bench"},
                                                                    {Check, "check"},
                                                                    {View, "view"},
                                                                    {Baking, "bake"},
                                                                    {Info, "info"}}};
    std::vector<const char*> taking;
    for (const auto& [command, name] : names) {
        if ((setting.commands & command) != 0) {
            taking.push_back(name);
        }
    }
    return setting.commands == (Render | Sample | Bench | Check | View) ? ""
                                                                        : fmt::format(" ({})", fmt::join(taking, ", "));
}

// Escapes |, which would end a cell of a Markdown table.
std::string inCell(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped += c == '|' ? "\\|" : std::string(1, c);
    }
    return escaped;
}

} // namespace

void printOptionReference() {
    fmt::print("# Options\n\n"
               "`aglow options` prints this page. `render`, `sample`, `bench`, `check` and `view` take every option "
               "that names no\n"
               "commands. `--at` can change the time, and those under Camera, Look, Light and Relighting, except\n"
               "`--transparent-sky`. "
               "[Commands](commands.md) has the rest.\n");
    std::string heading;
    for (const Setting& setting : allSettings()) {
        if (std::exchange(heading, setting.heading) != setting.heading) {
            fmt::print("\n## {}\n\n| Option | Default | Meaning |\n|---|---|---|\n", heading);
        }
        fmt::print("| `--{}{}{}` | {} | {}{} |\n", setting.name, setting.value.form.empty() ? "" : " ",
                   inCell(setting.value.form), setting.value.defaultText, setting.help, commandsOf(setting));
    }
}

} // namespace aglow::app
