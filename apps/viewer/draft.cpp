#include "viewer/draft.h"

#include "common/config.h"

#include <fmt/format.h>

namespace aglow::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* configSuffix = ".aglow.toml";

bool placesCamera(const Request::Option& option) {
    return option.setting->group == "Camera" && option.setting->name != "exposure";
}

bool differInLight(const Request& a, const Request& b) {
    const auto textsOf = [](const Request& request) {
        std::map<const Setting*, std::string> texts;
        for (const Request::Option& option : request.options) {
            if (!placesCamera(option)) {
                texts[option.setting] = option.text;
            }
        }
        return texts;
    };
    return a.edits != b.edits || textsOf(a) != textsOf(b);
}

} // namespace

Draft::Draft(Request request, std::vector<Request::Option> defaults)
    : request_(std::move(request)), defaults_(std::move(defaults)) {
    std::error_code ignored;
    if (request_.configs.empty() && !request_.scene.empty() && fs::exists(pathWith(configSuffix), ignored)) {
        const std::vector<Request::Option> typed = std::exchange(request_.options, {});
        readConfig(pathWith(configSuffix), request_);
        request_.options.insert(request_.options.end(), typed.begin(), typed.end());
    }
    if (!request_.configs.empty() && request_.configs.back().ends_with(configSuffix)) {
        file_ = request_.configs.back();
    }
    settings_ = settingsFor(request_);
    saved_ = steps_.emplace_back(request_);
}

Settings Draft::settingsFor(Request request) const {
    request.options.insert(request.options.begin(), defaults_.begin(), defaults_.end());
    return settingsOf(request);
}

void Draft::replace(Request request) {
    settings_ = settingsFor(request);
    request_ = std::move(request);
}

void Draft::endStep() {
    if (differInLight(request_, steps_.back())) {
        steps_.push_back(request_);
    }
}

std::optional<Request> Draft::stepBack() {
    endStep();
    if (steps_.size() == 1) {
        return std::nullopt;
    }
    steps_.pop_back();
    Request earlier = steps_.back();
    std::erase_if(earlier.options, placesCamera);
    std::ranges::copy_if(request_.options, std::back_inserter(earlier.options), placesCamera);
    return earlier;
}

bool Draft::isSaved() const {
    return !differInLight(request_, saved_);
}

fs::path Draft::save() {
    const fs::path path = file_.empty() ? freshPath(configSuffix) : file_;
    writeConfig(path, request_);
    saved_ = request_;
    return file_ = path;
}

fs::path Draft::saveAside() const {
    fs::path path = pathWith(".unsaved.toml");
    writeConfig(path, request_);
    return path;
}

fs::path Draft::pathWith(const std::string& suffix) const {
    return fs::path(request_.scene).replace_extension().concat(suffix);
}

fs::path Draft::freshPath(const std::string& suffix) const {
    fs::path path = pathWith(suffix);
    for (int number = 2; fs::exists(path); ++number) {
        path = pathWith(fmt::format("-{}{}", number, suffix));
    }
    return path;
}

} // namespace aglow::app
