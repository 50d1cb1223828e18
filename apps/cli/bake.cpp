#include "assets/files.h"
#include "cli/commands.h"
#include "cli/headless_session.h"
#include "common/bakes.h"
#include "common/text.h"

namespace aglow::app {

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

    // A level's config file may name these. Baking reads none of them, and may well replace the bake.
    settings.gi = renderer::Gi::None;
    settings.baked.clear();
    settings.sky = {};
    settings.changes.clear();
    HeadlessSession session(std::move(settings), {.outputs = {output}});
    const Bake baked = session.bake();
    session.finish();
    Json report = describeBake(baked.index);
    if (!output.empty()) {
        report["file_bytes"] = writeBake(output, baked);
    }
    report["device"] = session.vulkan().deviceInfo().name;
    report["seconds"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    session.settings.json ? printJson(report) : printBake(report);
}

} // namespace aglow::app
