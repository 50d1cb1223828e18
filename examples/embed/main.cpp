// Slides a box through a yard, then writes two pictures into the current folder: resolved.pfm, lit through Aglow's
// resolve and reflection passes, and sampled.pfm, lit by its shader functions. yard.obj is the same scene.
//
// With --stream it flies down a street of such yards instead, as streaming.h describes, and writes streamed.pfm and
// street.obj.
#include "streaming.h"

#include <fstream>
#include <string_view>

namespace {

constexpr VkExtent2D size{160, 90};
constexpr int movingFrames = 16;
constexpr int stillFrames = 48;

void save(Gpu& gpu, Image& image, const char* path) {
    const Buffer pixels = gpu.buffer(sizeof(glm::vec4) * size.width * size.height, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const VkBufferImageCopy all{.imageSubresource = {image.aspect, 0, 0, 1},
                                .imageExtent = {size.width, size.height, 1}};
    const VkMemoryBarrier toHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                 VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands = gpu.beginFrame();
    image.changeLayout(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, image.handle, image.layout, pixels.handle, 1, &all);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0,
                         nullptr, 0, nullptr);
    gpu.submitFrame();
    check(vkDeviceWaitIdle(gpu.device));

    std::ofstream file(path, std::ios::binary);
    file << "PF\n" << size.width << ' ' << size.height << "\n-1\n";
    for (size_t y = size.height; y-- > 0;) {
        for (size_t x = 0; x < size.width; ++x) {
            file.write(static_cast<const char*>(pixels.mapped) + sizeof(glm::vec4) * (y * size.width + x),
                       sizeof(glm::vec3));
        }
    }
    if (!file.flush()) {
        fail("cannot write a picture");
    }
}

void showYard(Gpu& gpu, Level& level, Targets& targets) {
    Lighting lighting(gpu, level);
    Raster raster(gpu, level, targets, lighting.ddgi.descriptorSetLayout());

    const auto frame = [&](bool readsProbes) {
        VkCommandBuffer commands = gpu.beginFrame();
        raster.drawDepths(commands);
        raster.shade(commands, lighting.record(commands, level, targets), readsProbes);
        gpu.submitFrame();
    };
    for (int number = 0; number < movingFrames + stillFrames; ++number) {
        level.animate(std::min(static_cast<float>(number) / movingFrames, 1.0F));
        frame(false);
    }
    save(gpu, targets.color, "resolved.pfm");
    frame(true);
    save(gpu, targets.color, "sampled.pfm");
    level.writeObj("yard");
}

} // namespace

int main(int argumentCount, char** arguments) {
    const bool streams = argumentCount == 2 && arguments[1] == std::string_view("--stream");
    if (argumentCount > 1 && !streams) {
        fail("the only option is --stream");
    }
    VkPhysicalDeviceFeatures features{};
    aglow::enableRequiredFeatures(features);
    Gpu gpu(features);
    Level level;
    Targets targets(gpu, size, aglow::radianceMapSize);
    if (streams) {
        flyDownStreet(gpu, level, targets);
        save(gpu, targets.color, "streamed.pfm");
        level.writeObj("street");
    } else {
        showYard(gpu, level, targets);
    }
}
