#include "assets/files.h"
#include "bakes.h"
#include "commands.h"
#include "stage.h"
#include "text.h"

#include <aglow/bakefile.h>

namespace aglow::cli {

void bake(Settings settings) {
    const auto start = std::chrono::steady_clock::now();
    const std::string output = settings.output;
    if (output.empty() != settings.bake.layoutOnly) {
        throw UsageError(output.empty() ? "bake needs -o FILE, or --layout-only" : "--layout-only writes no file");
    }
    if (!output.empty()) {
        assets::requireWritable(output);
        if (std::filesystem::exists(output) && !isBake(output)) {
            throw UsageError(output + " exists and is no bake: remove it, or give -o another name");
        }
    }

    settings.gi = renderer::Gi::None;
    Stage stage(std::move(settings), false);
    const Bake baked = stage.bake();
    stage.finish();
    Json report = describeBake(baked.index);
    if (!output.empty()) {
        const std::vector<std::byte> bytes = orThrow(encodeBake(baked));
        assets::writeFile(output, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        report["file_bytes"] = bytes.size();
    }
    report["seconds"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    stage.settings.json ? printJson(report) : printBake(report);
}

} // namespace aglow::cli
