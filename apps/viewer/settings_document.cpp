#include "viewer/settings_document.h"

#include "assets/files.h"
#include "common/config.h"

namespace aglow::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* configSuffix = ".aglow.toml";

bool isViewpoint(const Request::Option& option) {
    return option.setting->effect.isViewpoint;
}

bool differExceptViewpoint(const Request& a, const Request& b) {
    const auto textsOf = [](const Request& request) {
        std::map<const Setting*, std::string> texts;
        for (const Request::Option& option : request.options) {
            if (!isViewpoint(option)) {
                texts[option.setting] = option.text;
            }
        }
        return texts;
    };
    return a.edits != b.edits || textsOf(a) != textsOf(b);
}

} // namespace

SettingsDocument::SettingsDocument(Request request, std::vector<Request::Option> defaults)
    : request_(std::move(request)), defaults_(std::move(defaults)) {
    const fs::path beside = stem().concat(configSuffix);
    if (std::error_code ignored; request_.configs.empty() && !request_.scene.empty() && fs::exists(beside, ignored)) {
        const std::vector<Request::Option> typed = std::exchange(request_.options, {});
        readConfig(beside, request_);
        request_.addTyped(typed);
    }
    if (!request_.configs.empty() && request_.configs.back().ends_with(configSuffix)) {
        file_ = request_.configs.back();
        valuesInFile_ = valuesInConfig(file_);
        for (size_t i = 0; i + 1 < request_.configs.size(); ++i) {
            // A pipe has nothing more to give.
            if (fs::is_regular_file(request_.configs[i]) && valuesInConfig(request_.configs[i])) {
                readConfig(request_.configs[i], inherited_);
            }
        }
    }
    settings_ = settingsFor(request_);
    saved_ = undoSteps_.emplace_back(request_);
}

Settings SettingsDocument::settingsFor(Request request) const {
    request.options.insert(request.options.begin(), defaults_.begin(), defaults_.end());
    return settingsOf(request);
}

void SettingsDocument::replace(Request request) {
    settings_ = settingsFor(request);
    request_ = std::move(request);
}

void SettingsDocument::endUndoStep() {
    if (differExceptViewpoint(request_, undoSteps_.back())) {
        undoSteps_.push_back(request_);
    }
}

std::optional<Request> SettingsDocument::popUndoStep() {
    endUndoStep();
    if (undoSteps_.size() == 1) {
        return std::nullopt;
    }
    undoSteps_.pop_back();
    Request earlier = undoSteps_.back();
    std::erase_if(earlier.options, isViewpoint);
    std::ranges::copy_if(request_.options, std::back_inserter(earlier.options), isViewpoint);
    return earlier;
}

bool SettingsDocument::isSaved() const {
    return !differExceptViewpoint(request_, saved_);
}

void SettingsDocument::suspendOptions(const std::function<bool(const Request::Option&)>& isUnusable) {
    Request request = request_;
    request.options.clear();
    for (const Request::Option& option : request_.options) {
        (isUnusable(option) ? suspended_ : request.options).push_back(option);
    }
    replace(request);
    saved_ = undoSteps_.back() = request_;
}

SettingsDocument::Saved SettingsDocument::save() {
    Saved saved{file_.empty() ? assets::freshPath(stem(), configSuffix) : file_};
    if (const std::optional<std::string> values = valuesInConfig(saved.file);
        fs::exists(saved.file) && values != valuesInFile_) {
        saved.earlier = assets::freshPath(stem(), ".earlier.toml");
        values ? (void)fs::copy_file(saved.file, saved.earlier) : fs::rename(saved.file, saved.earlier);
    }
    Request whole = request_;
    whole.options.insert(whole.options.begin(), suspended_.begin(), suspended_.end());
    writeConfig(saved.file, whole, inherited_);
    saved.comeBack = keysThatComeBack(saved.file, whole, inherited_);
    saved_ = request_;
    file_ = saved.file;
    valuesInFile_ = valuesInConfig(file_);
    return saved;
}

fs::path SettingsDocument::stem() const {
    return fs::path(request_.scene).replace_extension();
}

} // namespace aglow::app
