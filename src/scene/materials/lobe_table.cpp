#include "scene/materials/lobe_table.h"

#include "scene/records.h"
#include "scene/shaders.h"

namespace aglow::scene {

void LobeTable::upload(gpu::Recorder& recorder) {
    if (!image_) {
        gpu::Image image(recorder.device(), "scene.materials",
                         {VK_FORMAT_R16G16_SFLOAT, LOBE_TABLE_SIZE, LOBE_TABLE_SIZE});
        recorder.pass(shaders::lobe_table).writes(image).run(LOBE_TABLE_SIZE, LOBE_TABLE_SIZE);
        image_ = std::move(image);
    }
}

} // namespace aglow::scene
