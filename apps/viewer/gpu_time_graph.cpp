#include "viewer/gpu_time_graph.h"

#include "viewer/gui.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace aglow::app {
namespace {

constexpr size_t keptFrames = 96;
constexpr size_t averagedFrames = 16;

struct Family {
    std::string_view name;
    float hue = 0;
    bool scalesWithResolution = false;
};

constexpr std::array<Family, 9> families{{{"scene", 0.78F, false},
                                          {"ddgi", 0.1F, false},
                                          {"prt", 0.02F, false},
                                          {"cache", 0.22F, false},
                                          {"resolve", 0.4F, true},
                                          {"denoise", 0.47F, true},
                                          {"shadows", 0.68F, true},
                                          {"reflections", 0.88F, true},
                                          {"renderer", 0.55F, true}}};

const Family& familyOf(std::string_view pass) {
    return *std::find_if(families.begin(), families.end() - 1,
                         [&](const Family& family) { return pass.starts_with(family.name); });
}

ImU32 colorOf(std::string_view pass, size_t index) {
    return ImColor::HSV(familyOf(pass).hue, 0.58F, 0.95F - 0.13F * static_cast<float>(index % 3));
}

float sumOf(const std::vector<float>& times) {
    return std::accumulate(times.begin(), times.end(), 0.0F);
}

} // namespace

void GpuTimeGraph::add(std::span<const PassTime> passes) {
    if (std::ranges::count(passes, "renderer.tonemap", &PassTime::name) == 0) {
        return; // This was a step of a bake or a readback, and not a rendered frame.
    }
    std::vector<float>& times = frames_.emplace_back(names_.size());
    for (const PassTime& pass : passes) {
        const auto index = static_cast<size_t>(std::ranges::find(names_, pass.name) - names_.begin());
        if (index == names_.size()) {
            names_.emplace_back(pass.name);
            times.push_back(0);
        }
        times[index] += static_cast<float>(pass.milliseconds);
    }
    if (frames_.size() > keptFrames) {
        frames_.pop_front();
    }
}

std::vector<float> GpuTimeGraph::means() const {
    const size_t count = std::min(frames_.size(), averagedFrames);
    std::vector<float> means(names_.size());
    for (size_t frame = frames_.size() - count; frame < frames_.size(); ++frame) {
        for (size_t i = 0; i < frames_[frame].size(); ++i) {
            means[i] += frames_[frame][i] / static_cast<float>(count);
        }
    }
    return means;
}

float GpuTimeGraph::frameMilliseconds() const {
    return sumOf(means());
}

float GpuTimeGraph::pixelMilliseconds() const {
    float sum = 0;
    for (size_t i = 0; !frames_.empty() && i < frames_.back().size(); ++i) {
        sum += familyOf(names_[i]).scalesWithResolution ? frames_.back()[i] : 0;
    }
    return sum;
}

void GpuTimeGraph::showBars(float height) const {
    const glm::vec2 corner = ImGui::GetCursorScreenPos();
    const glm::vec2 size(ImGui::GetContentRegionAvail().x, height);
    ImGui::Dummy(size);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(corner, corner + size, colors::shade, em(0.25F));
    canvas.PushClipRect(corner, corner + size, true);

    const float pixelsPerMillisecond = height / (1.5F * frameMilliseconds());
    const float width = size.x / keptFrames;
    glm::vec2 foot = corner + size - glm::vec2(width * static_cast<float>(frames_.size()), 0);
    for (const std::vector<float>& times : frames_) {
        for (size_t i = 0; i < times.size(); ++i) {
            const glm::vec2 head = foot + glm::vec2(width, -times[i] * pixelsPerMillisecond);
            if (times[i] > 0) {
                canvas.AddRectFilled(foot, head, colorOf(names_[i], i));
            }
            if (ImGui::IsMouseHoveringRect({foot.x, head.y}, {head.x, foot.y})) {
                ImGui::SetTooltip("%s: %.3f ms", names_[i].c_str(), times[i]);
            }
            foot.y = head.y;
        }
        foot = {foot.x + width, corner.y + height};
    }
    canvas.PopClipRect();
}

void GpuTimeGraph::showTable() const {
    const std::vector<float> times = means();
    std::vector<size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t i) { return &familyOf(names_[i]); });
    for (const size_t i : order) {
        if (times[i] > 0) {
            const float width = ImGui::GetContentRegionAvail().x;
            const glm::vec2 start = glm::vec2(ImGui::GetCursorScreenPos()) + glm::vec2(em(10), em(0.2F));
            const float length = std::max((width - em(14.5F)) * times[i] / std::ranges::max(times), 2.0F);
            ImGui::GetWindowDrawList()->AddRectFilled(start, start + glm::vec2(length, em(0.7F)),
                                                      colorOf(names_[i], i));
            const std::string figure = fmt::format("{:.{}f}", times[i], times[i] < 10 ? 3 : 1);
            ImGui::TextUnformatted(names_[i].c_str());
            ImGui::SameLine(ImGui::GetCursorStartPos().x + width - ImGui::CalcTextSize(figure.c_str()).x);
            ImGui::TextUnformatted(figure.c_str());
        }
    }
}

} // namespace aglow::app
