#include "assets/files.h"
#include "commands.h"
#include "progress.h"
#include "stage.h"
#include "text.h"

namespace aglow::cli {

void render(Settings settings) {
    const std::filesystem::path output = settings.output;
    if (output.empty()) {
        throw UsageError("render needs -o FILE, the picture to write");
    }
    const std::string extension = assets::lowerCaseExtension(output);
    if (extension != ".png" && extension != ".exr" && extension != ".pfm") {
        throw UsageError("--output " + settings.output + ": the name must end in .png, .exr or .pfm");
    }
    assets::requireWritable(output);

    Stage stage(std::move(settings), false);
    renderer::Renderer renderer = stage.createRenderer();
    Progress progress(stage.settings.frames);
    for (uint32_t frame = 1; frame <= stage.settings.frames; ++frame) {
        stage.frame([&](VkCommandBuffer commands) { renderer.record(commands, stage.shot()); });
        progress.show(frame);
    }
    if (extension == ".png") {
        assets::writePng(output, renderer.displayPicture(stage.host()));
    } else {
        assets::writeLinearPicture(output, renderer.linearPicture(stage.host()));
    }
    stage.finish();
}

} // namespace aglow::cli
