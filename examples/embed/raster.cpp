#include "raster.h"

#include <algorithm>

namespace {

constexpr uint32_t boxShader[] = {
#include "box.vert.words"
};
constexpr uint32_t normalShader[] = {
#include "normal.frag.words"
};
constexpr uint32_t shadeShader[] = {
#include "shade.frag.words"
};

constexpr VkFormat halves = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat floats = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkImageUsageFlags depthUsage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;

struct Draw {
    glm::mat4 clipFromWorld;
    glm::vec3 centre;
    uint32_t albedo;
    glm::vec3 halfSize;
    uint32_t readsProbes;
    glm::vec3 eye;
    float sunIrradiance;
    glm::vec3 toSun;
};

} // namespace

Targets::Targets(Gpu& gpu, VkExtent2D size, VkExtent2D radianceMapSize)
    : shadowMap(gpu.image({1024, 1024}, VK_FORMAT_D32_SFLOAT, depthUsage, VK_IMAGE_VIEW_TYPE_2D_ARRAY)),
      depth(gpu.image(size, VK_FORMAT_D32_SFLOAT, depthUsage)),
      normals(gpu.image(size, halves, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)),
      color(gpu.image(size, floats, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)),
      sunMask(gpu.image(size, VK_FORMAT_R8_UNORM, VK_IMAGE_USAGE_STORAGE_BIT)),
      irradiance(gpu.image(size, halves, VK_IMAGE_USAGE_STORAGE_BIT)),
      reflections(gpu.image(size, halves, VK_IMAGE_USAGE_STORAGE_BIT)),
      radianceMap(gpu.image(radianceMapSize, halves, VK_IMAGE_USAGE_STORAGE_BIT)) {}

Raster::Raster(Gpu& gpu, const Level& level, Targets& targets, VkDescriptorSetLayout probes)
    : gpu_(gpu), level_(level), targets_(targets),
      vertices_(gpu.buffer(std::span(level.cube).size_bytes(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)) {
    std::ranges::copy(level.cube, static_cast<Vertex*>(vertices_.mapped));

    constexpr VkDescriptorType sampled = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    constexpr uint32_t inputCount = 4;
    std::array<VkDescriptorSetLayoutBinding, inputCount> bindings{};
    std::array<VkDescriptorImageInfo, inputCount> images{};
    for (uint32_t i = 0;
         const Image* image : {&targets.sunMask, &targets.irradiance, &targets.reflections, &targets.radianceMap}) {
        bindings[i] = {i, sampled, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
        images[i++] = {VK_NULL_HANDLE, image->view, VK_IMAGE_LAYOUT_GENERAL};
    }
    const std::array sets{
        gpu.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                 {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, inputCount, bindings.data()}),
        probes};
    const VkPushConstantRange constants{VK_SHADER_STAGE_ALL_GRAPHICS, 0, 128};
    layout_ = gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                       {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 2, sets.data(), 1, &constants});

    const VkDescriptorPoolSize room{sampled, inputCount};
    VkDescriptorPool pool = gpu.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &room});
    const VkDescriptorSetAllocateInfo wanted{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                             sets.data()};
    check(vkAllocateDescriptorSets(gpu.device, &wanted, &inputs_));
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, inputs_, 0, 0, inputCount, sampled, images.data()};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);

    shadowing_ = pipeline({}, VK_FORMAT_UNDEFINED);
    preparing_ = pipeline(normalShader, halves);
    shading_ = pipeline(shadeShader, floats);
}

VkPipeline Raster::pipeline(std::span<const uint32_t> fragmentShader, VkFormat color) {
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    const auto addStage = [&](VkShaderStageFlagBits stage, std::span<const uint32_t> code) {
        VkShaderModule shader =
            gpu_.make(vkCreateShaderModule, vkDestroyShaderModule,
                      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()});
        stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, shader, "main"});
    };
    addStage(VK_SHADER_STAGE_VERTEX_BIT, boxShader);
    const uint32_t colors = fragmentShader.empty() ? 0 : 1;
    if (colors != 0) {
        addStage(VK_SHADER_STAGE_FRAGMENT_BIT, fragmentShader);
    }

    const VkVertexInputBindingDescription stream{0, sizeof(Vertex)};
    const std::array<VkVertexInputAttributeDescription, 2> attributes{
        {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}, {1, 0, VK_FORMAT_R32G32B32_SFLOAT, sizeof(glm::vec3)}}};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &stream, 2, attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                        .cullMode = VK_CULL_MODE_BACK_BIT,
                                                        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                      .depthTestEnable = VK_TRUE,
                                                      .depthWriteEnable = VK_TRUE,
                                                      .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = colors,
                                                    .pAttachments = &opaque};
    const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                   states.data()};
    const VkPipelineRenderingCreateInfo formats{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, colors, &color, VK_FORMAT_D32_SFLOAT};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            &formats,
                                            0,
                                            1 + colors,
                                            stages.data(),
                                            &input,
                                            &assembly,
                                            nullptr,
                                            &viewport,
                                            &raster,
                                            &samples,
                                            &depth,
                                            &blend,
                                            &dynamic,
                                            layout_};
    VkPipeline made = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(gpu_.device, VK_NULL_HANDLE, 1, &info, nullptr, &made));
    gpu_.cleanUps.emplace_back([device = gpu_.device, made] { vkDestroyPipeline(device, made, nullptr); });
    return made;
}

// It leaves its images ready to be sampled.
void Raster::draw(VkCommandBuffer commands, VkPipeline pipeline, const View& view, Image& depth, Image* color,
                  bool readsProbes) {
    const auto attach = [&](Image& image, VkImageLayout layout, VkAttachmentLoadOp load, VkClearValue clear) {
        image.changeLayout(commands, layout);
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = image.view,
                                         .imageLayout = layout,
                                         .loadOp = load,
                                         .clearValue = clear};
    };
    const VkRenderingAttachmentInfo depths =
        attach(depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
               pipeline == shading_ ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR, {});
    VkRenderingInfo pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                         .renderArea = {{}, depth.size},
                         .layerCount = 1,
                         .pDepthAttachment = &depths};
    VkRenderingAttachmentInfo colors{};
    if (color != nullptr) {
        colors = attach(*color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_ATTACHMENT_LOAD_OP_CLEAR,
                        {{{level_.sky.r, level_.sky.g, level_.sky.b, 1}}});
        pass.colorAttachmentCount = 1;
        pass.pColorAttachments = &colors;
    }

    const VkViewport viewport{0, 0, static_cast<float>(depth.size.width), static_cast<float>(depth.size.height), 0, 1};
    const VkDeviceSize first = 0;
    vkCmdBeginRendering(commands, &pass);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &pass.renderArea);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices_.handle, &first);
    for (const Block& block : level_.blocks) {
        const Draw constants{view.clipFromView * glm::inverse(view.worldFromView),
                             block.centre,
                             glm::packUnorm4x8(glm::vec4(block.albedo, block.isMirror ? 0 : 1)),
                             block.halfSize,
                             readsProbes ? 1U : 0U,
                             view.worldFromView[3],
                             level_.sunIrradiance,
                             level_.toSun};
        vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(constants), &constants);
        vkCmdDraw(commands, static_cast<uint32_t>(level_.cube.size()), 1, 0, 0);
    }
    vkCmdEndRendering(commands);
    depth.changeLayout(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    if (color != nullptr) {
        color->changeLayout(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    }
}

void Raster::drawDepths(VkCommandBuffer commands) {
    draw(commands, shadowing_, level_.sun, targets_.shadowMap, nullptr);
    draw(commands, preparing_, level_.camera, targets_.depth, &targets_.normals);
    for (Image* image : {&targets_.sunMask, &targets_.irradiance, &targets_.reflections, &targets_.radianceMap}) {
        image->changeLayout(commands, VK_IMAGE_LAYOUT_GENERAL);
    }
}

void Raster::shade(VkCommandBuffer commands, VkDescriptorSet probes, bool readsProbes) {
    const std::array sets{inputs_, probes};
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 2, sets.data(), 0, nullptr);
    draw(commands, shading_, level_.camera, targets_.depth, &targets_.color, readsProbes);
}
