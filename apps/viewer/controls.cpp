#include "viewer/controls.h"

#include "common/values.h"

#include <glm/gtc/color_space.hpp>

namespace aglow::app {
namespace {

// The decimals that resolve a step.
int decimalsFor(double step) {
    return static_cast<int>(std::clamp(std::ceil(-std::log10(step) - 1e-6), 0.0, 9.0));
}

// The printf format of a number and its unit. Without a step it has three significant digits, or all of the whole part.
// Dragging rounds a value to its format, so the config file gets no more digits either.
std::string numberFormat(double value, std::string_view unit, double step) {
    const std::string number = step > 0                ? fmt::format("%.{}f", decimalsFor(step))
                               : std::abs(value) < 100 ? "%.3g"
                                                       : "%.0f";
    return fmt::format("{}{}{}", number, unit.empty() || unit == "°" ? "" : " ", unit);
}

// A setting's text, with each long fraction in it rounded.
std::string withFewDigits(const std::string& text) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(text, ",")) {
        const std::optional<double> number = toNumber(part);
        if (!number) {
            return text;
        }
        parts.push_back(std::abs(*number) < 1 ? fmt::format("{:.3g}", *number)
                                              : fmt::format("{}", std::round(*number * 1000) / 1000));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

bool editColor(vec3& linear) {
    vec3 color = glm::convertLinearToSRGB(linear);
    const bool changed =
        ImGui::ColorEdit3("##color", &color.x, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoLabel);
    linear = changed ? glm::clamp(glm::round(glm::convertSRGBToLinear(color) * 1e4F) / 1e4F, 0.0F, 1.0F) : linear;
    return changed;
}

std::string labelOf(const Setting& setting) {
    const std::map<std::string, std::string> spelled{
        {"aov", "view"}, {"fov", "field of view"}, {"gi", "GI"}, {"gi-intensity", "GI intensity"}, {"taa", "TAA"}};
    return spelled.contains(setting.name) ? spelled.at(setting.name) : setting.name;
}

void showChoice(Session& session, const Setting& setting, const std::string& text) {
    if (setting.value.form.empty() || setting.value.form == "on|off") {
        bool isOn = text.empty() ? setting.value.defaultText.starts_with("on") : text == "on";
        if (ImGui::Checkbox("##", &isOn)) {
            session.set(setting.name, isOn ? "on" : "off");
        }
    } else if (ImGui::BeginCombo("##", text.c_str(), ImGuiComboFlags_HeightLargest)) {
        for (const std::string_view part : split(setting.value.form, "|")) {
            const std::string choice(part);
            ImGui::BeginDisabled(!session.allows(setting.name, choice));
            if (ImGui::Selectable(choice.c_str(), choice == text)) {
                session.set(setting.name, choice);
            }
            ImGui::EndDisabled();
        }
        ImGui::EndCombo();
    }
}

// The step of a number whose unit has a natural one, or else 0.
float stepFor(std::string_view unit, double min, double max) {
    return unit == "K"                            ? 10.0F
           : unit == "°" && min < 0               ? 0.5F
           : unit == "stops" || unit == "s"       ? 0.02F
           : unit.empty() && min == 0 && max == 1 ? 0.002F
                                                  : 0;
}

void showNumber(Session& session, const Setting& setting, float number) {
    const Setting::Value& value = setting.value;
    const bool isCount = value.kind == Setting::Kind::Count;
    const float step = isCount ? std::max(number / 100, 1.0F) : stepFor(setting.unit, value.min, value.max);
    if (dragNumber(number, static_cast<float>(value.min), static_cast<float>(value.max), setting.unit, step)) {
        session.set(setting.name,
                    textOf(std::clamp(shortest(isCount ? std::round(number) : number), value.min, value.max)));
    }
}

void showTyped(Session& session, const Setting& setting, const std::string& text) {
    const std::string hint = setting.name == "size"              ? "such as 1920x1080"
                             : setting.value.defaultText.empty() ? setting.value.form
                                                                 : setting.value.defaultText;
    const bool hasUnit = *setting.unit != 0 && toNumber(split(text, ",").front());
    if (hasUnit) {
        ImGui::SetNextItemWidth(-ImGui::CalcTextSize(setting.unit).x - ImGui::GetStyle().ItemSpacing.x);
    }
    const bool isName = setting.value.kind == Setting::Kind::Words;
    if (const std::optional<std::string> typed = editText(isName ? text : withFewDigits(text), hint)) {
        session.change([&](Request& request) {
            typed->empty() ? request.reset(setting.name) : request.set(setting.name, *typed);
        });
    }
    if (hasUnit) {
        ImGui::SameLine();
        ImGui::TextUnformatted(setting.unit);
    }
}

} // namespace

void showLabel(std::string name, const std::string& tip, ImU32 color, float ems) {
    std::ranges::replace(name, '-', ' ');
    name = capitalised(name);
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(color), "%s", name.c_str());
    showTip(tip);
    ImGui::SameLine(ImGui::GetCursorStartPos().x + std::max(em(ems), ImGui::CalcTextSize(name.c_str()).x + em(0.5F)));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void showHeading(const std::string& title) {
    ImGui::Dummy({0, em(0.2F)});
    showText(printable(title), colors::faint);
    ImGui::Separator();
}

bool showButton(const std::string& title, size_t index, size_t count, bool isHighlighted) {
    const float gap = em(0.2F);
    if (index % count != 0) {
        ImGui::SameLine(0, gap);
    }
    // The buttons that are left in the row share its spare room, so a long title is never cut.
    const auto left = static_cast<float>(count - index % count);
    const float share = (ImGui::GetContentRegionAvail().x - (left - 1) * gap) / left;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {gap, ImGui::GetStyle().FramePadding.y});
    ImGui::PushStyleColor(ImGuiCol_Text, isHighlighted ? colors::panel : colors::text);
    ImGui::PushStyleColor(ImGuiCol_Button, isHighlighted ? colors::accent : colors::field);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, isHighlighted ? colors::accent : colors::raised);
    const bool isPressed =
        ImGui::Button(title.c_str(), {std::max(share, ImGui::CalcTextSize(title.c_str()).x + 2 * gap), 0});
    ImGui::PopStyleColor(3);
    ImGui::PopStyleVar();
    return isPressed;
}

// The name is drawn separately, because ImGui would treat a ## in a label as the start of an id.
bool showName(const std::string& name, bool isSelected, ImU32 color) {
    const ImVec2 position = ImGui::GetCursorScreenPos();
    const bool isPicked = ImGui::Selectable("##", isSelected);
    ImGui::GetWindowDrawList()->AddText(position, color, printable(name).c_str());
    return isPicked;
}

void showList(size_t count, size_t selected, const std::function<void(size_t)>& showRow) {
    const float row = ImGui::GetTextLineHeightWithSpacing();
    const float rows = std::min(static_cast<float>(count), std::floor(ImGui::GetWindowHeight() / 6 / row) + 0.5F);
    if (count == 0) {
        return;
    }
    ImGui::BeginChild("list", {0, rows * row});
    int& lastSelected = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("selected"), -1);
    if (std::exchange(lastSelected, static_cast<int>(selected)) != static_cast<int>(selected) && selected < count) {
        const float top = static_cast<float>(selected) * row;
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top - std::max(rows - 1, 0.0F) * row, top));
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            showRow(i);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

// ImGui writes to the text only while the field is active, so what was typed must be kept for one frame longer.
std::optional<std::string> editText(std::string text, const std::string& hint) {
    static std::map<ImGuiID, std::string> typed;
    const ImGuiID id = ImGui::GetID("##text");
    if (ImGui::InputTextWithHint("##text", hint.c_str(), &text, ImGuiInputTextFlags_AutoSelectAll) ||
        ImGui::IsItemActive()) {
        typed[id] = trimmed(text);
    }
    return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(typed[id]) : std::nullopt;
}

bool dragNumber(float& value, float min, float max, const char* unit, float step) {
    const std::string format = numberFormat(value, unit, step);
    step = step > 0 ? step : (value != 0 ? std::abs(value) : 0.05F) / 100;
    const bool changed = ImGui::DragFloat("##number", &value, step, 0, 0, format.c_str());
    value = std::clamp(value, min, max);
    return changed;
}

bool editLight(vec3& light, const char* unit) {
    float strength = largest(light);
    vec3 color = strength > 0 ? light / strength : vec3(1);
    const bool isPicked = editColor(color);
    strength = isPicked && strength == 0 ? 1 : strength; // Black could not hold the colour.
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool isDragged = dragNumber(strength, 0, 1e9F, unit);

    // Normalise the picked colour. Otherwise its brightness would change the strength again in every frame.
    light = largest(color) > 0 ? color / largest(color) * strength : vec3(strength);
    return isPicked || isDragged;
}

void showFieldLabel(const Field& field, bool hasThreeNumbers) {
    const std::string name = std::string_view(field.name) == "color" ? "colour" : field.name;
    showLabel(hasThreeNumbers && *field.unit != 0 ? fmt::format("{}, {}", name, field.unit) : name, field.help,
              colors::text, 6.2F);
}

bool editField(const Field& /*field*/, bool& value, double /*sceneScale*/) {
    return ImGui::Checkbox("##", &value);
}

bool editField(const Field& field, float& value, double /*sceneScale*/) {
    return dragNumber(value, field.min, field.max, field.unit, stepFor(field.unit, field.min, field.max));
}

bool editField(const Field& field, vec3& value, double sceneScale) {
    if (field.kind == Field::Kind::Color) {
        return field.max > 1 ? editLight(value, field.unit) : editColor(value);
    }
    dvec3 precise(shortest(value.x), shortest(value.y), shortest(value.z));
    const bool changed = editField(field, precise, sceneScale);
    value = precise;
    return changed;
}

bool editField(const Field& field, dvec3& value, double sceneScale) {
    const double step = field.kind == Field::Kind::Direction ? 0.01 : field.max <= 360 ? 1 : sceneScale / 200;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const bool changed = ImGui::DragScalarN("##", ImGuiDataType_Double, &value.x, 3, static_cast<float>(step), nullptr,
                                            nullptr, numberFormat(0, "", step).c_str());
    ImGui::PopStyleVar();
    value = glm::clamp(value, double{field.min}, double{field.max});
    return changed;
}

bool editField(const Field& /*field*/, LightKind& value, double /*sceneScale*/) {
    auto index = static_cast<int>(value);
    const bool changed = ImGui::Combo("##", &index, lampKindNames.data(), static_cast<int>(lampKindNames.size()));
    value = static_cast<LightKind>(index);
    return changed;
}

void showSetting(Session& session, std::string_view name, const std::function<void()>& widget) {
    const Setting& setting = settingNamed(name);
    const bool isSet = session.document().request().has(name);
    const std::string unused = whyUnused(setting, session.settings(), View);
    const std::string tip =
        fmt::format("{}\n\n--{}{}{}", setting.help, setting.name, unused.empty() ? "" : " does nothing " + unused,
                    isSet ? "\nClick to go back to the default" : "");
    ImGui::PushID(&setting);
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, ImGui::GetStyle().Alpha * (unused.empty() ? 1 : 0.45F));
    showLabel(labelOf(setting), tip, isSet ? colors::accent : colors::text);
    if (ImGui::IsItemClicked()) {
        session.change([&](Request& request) { request.reset(setting.name); });
    }
    widget();
    ImGui::PopStyleVar();
    ImGui::PopID();
}

void showSetting(Session& session, std::string_view name) {
    const Setting& setting = settingNamed(name);
    showSetting(session, name, [&] {
        Settings settings = session.settings();
        const std::string text = setting.value.print(settings);
        const Setting::Kind kind = setting.value.kind;
        const bool isNumber = kind == Setting::Kind::Number || kind == Setting::Kind::Count;
        const std::optional<double> number = isNumber ? toNumber(text) : std::nullopt;
        const bool isFitted = (number && *number < setting.value.min) || (name == "size" && !session.frameSize());
        if (kind == Setting::Kind::Choice) {
            showChoice(session, setting, text);
        } else if (number && !isFitted && setting.effect.canChangeMidRun) {
            showNumber(session, setting, static_cast<float>(*number));
        } else {
            showTyped(session, setting, isFitted ? "" : text);
        }
    });
}

} // namespace aglow::app
