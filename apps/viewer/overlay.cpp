#include "viewer/overlay.h"

#include "assets/files.h"
#include "renderer/lighting.h"

#include <fontconfig/fontconfig.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>
#include <imgui_internal.h>

#include <array>
#include <set>

namespace aglow::app {
namespace {

constexpr float fontPixels = 15;
constexpr const char* uiSymbols = "×·…°";

struct FontFile {
    std::string path;
    int index = 0;
};

// Picks the system's sans-serif font, and as many fallback fonts as it takes to cover the code points.
std::vector<FontFile> fontsFor(std::set<uint32_t> codePoints) {
    const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
        FcNameParse(reinterpret_cast<const FcChar8*>("Inter,Noto Sans,sans-serif")), FcPatternDestroy);
    FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultMatch;
    const std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> sorted(
        FcFontSort(nullptr, wanted.get(), FcFalse, nullptr, &result), FcFontSetDestroy);

    std::vector<FontFile> files;
    for (const FcPattern* font : sorted ? std::span(sorted->fonts, sorted->nfont) : std::span<FcPattern*>()) {
        FcChar8* path = nullptr;
        FcCharSet* covered = nullptr;
        FcBool isColor = FcFalse;
        int index = 0;
        FcPatternGetBool(font, FC_COLOR, 0, &isColor);
        FcPatternGetInteger(font, FC_INDEX, 0, &index);
        if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch || isColor != FcFalse ||
            FcPatternGetCharSet(font, FC_CHARSET, 0, &covered) != FcResultMatch) {
            continue;
        }
        const FontFile file{reinterpret_cast<const char*>(path), index & 0xffff};
        const std::string extension = assets::lowerCaseExtension(file.path);
        if ((extension == ".ttf" || extension == ".ttc" || extension == ".otf") &&
            std::erase_if(codePoints, [&](uint32_t codePoint) { return FcCharSetHasChar(covered, codePoint) != 0; }) !=
                0) {
            files.push_back(file);
        }
    }
    return files;
}

void setStyle(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.ScrollbarSize = 10;
    style.WindowBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = 4;
    style.ScaleAllSizes(scale);

    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
        }
    };
    paint(colors::text, {ImGuiCol_Text});
    paint(colors::faint, {ImGuiCol_TextDisabled});
    paint(colors::floatingWindow, {ImGuiCol_WindowBg});
    paint(colors::panel, {ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    paint(colors::field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(colors::raised, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Header,
                           ImGuiCol_Border, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
    paint(colors::dimAccent, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
                              ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    paint(colors::accent, {ImGuiCol_CheckMark, ImGuiCol_NavHighlight});
}

void startVulkanBackEnd(renderer::VulkanDevice& vulkan, VkDescriptorPool pool, VkRenderPass renderPass) {
    ImGui_ImplVulkan_InitInfo backEnd{};
    backEnd.Instance = vulkan.instance();
    backEnd.PhysicalDevice = vulkan.deviceInfo().handle;
    backEnd.Device = vulkan.device();
    backEnd.QueueFamily = vulkan.queueFamily();
    backEnd.Queue = vulkan.queue();
    backEnd.DescriptorPool = pool;
    backEnd.MinImageCount = backEnd.ImageCount = Swapchain::minImages;
    backEnd.CheckVkResultFn = [](VkResult result) { check(result, "draw the controls"); };
#if IMGUI_VERSION_NUM >= 19240
    backEnd.PipelineInfoMain.RenderPass = renderPass;
    ImGui_ImplVulkan_Init(&backEnd);
#elif IMGUI_VERSION_NUM >= 19030
    backEnd.RenderPass = renderPass;
    ImGui_ImplVulkan_Init(&backEnd);
#else
    ImGui_ImplVulkan_Init(&backEnd, renderPass);
#endif
#if IMGUI_VERSION_NUM < 19000 // Later versions upload the fonts themselves.
    vulkan.frame(ImGui_ImplVulkan_CreateFontsTexture);
    vulkan.waitUntilIdle();
    ImGui_ImplVulkan_DestroyFontUploadObjects();
#endif
}

} // namespace

Overlay::Overlay(const Window& window, renderer::VulkanDevice& vulkan, VkRenderPass renderPass,
                 const std::string& names)
    : window_(window), vulkan_(vulkan) {
    // ImGui's versions differ in which of these they take, and in how many.
    constexpr uint32_t sets = 16;
    const std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, sets},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLER, sets}}};
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                          .maxSets = sets,
                                          .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                          .pPoolSizes = sizes.data()};
    check(vkCreateDescriptorPool(vulkan.device(), &pool, nullptr, &pool_), "create a descriptor pool");

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
    setStyle(window.scale());
    codePoints_.AddRanges(ImGui::GetIO().Fonts->GetGlyphRangesDefault());
    codePoints_.AddText((names + uiSymbols).c_str());
    loadFonts(std::round(fontPixels * window.scale()));

    ImGui_ImplGlfw_InitForVulkan(window.handle(), true);
    startVulkanBackEnd(vulkan, pool_, renderPass);
}

Overlay::~Overlay() {
    vkDeviceWaitIdle(vulkan_.device());
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    vkDestroyDescriptorPool(vulkan_.device(), pool_, nullptr);
}

void Overlay::loadFonts(float pixels) {
    codePoints_.BuildRanges(&ranges_);
    std::set<uint32_t> codePoints;
    for (uint32_t codePoint = 0; codePoint <= IM_UNICODE_CODEPOINT_MAX; ++codePoint) {
        if (codePoints_.GetBit(codePoint)) {
            codePoints.insert(codePoint);
        }
    }
    ImFontConfig config;
    for (const FontFile& file : fontsFor(codePoints)) {
        config.FontNo = file.index;
        ImGui::GetIO().Fonts->AddFontFromFileTTF(file.path.c_str(), pixels, &config, ranges_.Data);
        config.MergeMode = true;
    }
    if (!config.MergeMode) {
        config.SizePixels = pixels;
        ImGui::GetIO().Fonts->AddFontDefault(&config);
    }
}

bool Overlay::hasGlyphsFor(const std::string& names) const {
    ImFontGlyphRangesBuilder more = codePoints_;
    more.AddText(names.c_str());
    return std::equal(more.UsedChars.begin(), more.UsedChars.end(), codePoints_.UsedChars.begin());
}

#if IMGUI_VERSION_NUM >= 18950
void Overlay::begin(const Events& /*events*/) {
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    // ImGui spreads quick input over several frames, so that it loses none. At a low frame rate the mouse would then
    // lag behind every shortcut, so only clicks and typed text are spread.
    const auto isClick = [](const ImGuiInputEvent& event) { return event.Type == ImGuiInputEventType_MouseButton; };
    ImGui::GetIO().ConfigInputTrickleEventQueue =
        ImGui::GetIO().WantTextInput || std::ranges::any_of(ImGui::GetCurrentContext()->InputEventsQueue, isClick);
    ImGui::NewFrame();
}
#else
void Overlay::begin(const Events& events) {
    // This ImGui sees only the keys that are down now. A key that was pressed and released within one slow frame is
    // therefore reported as down for this frame.
    ImGuiIO& io = ImGui::GetIO();
    for (const Events::Press& press : std::exchange(presses_, events.presses)) {
        io.KeysDown[press.key] = glfwGetKey(window_.handle(), press.key) == GLFW_PRESS;
    }
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    for (const Events::Press& press : presses_) {
        io.KeysDown[press.key] = true;
        io.KeyCtrl |= (press.modifiers & GLFW_MOD_CONTROL) != 0;
    }
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}
#endif

void Overlay::record(VkCommandBuffer commands) {
    ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
}

} // namespace aglow::app
