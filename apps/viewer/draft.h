#pragma once

#include "common/request.h"

#include <filesystem>

namespace aglow::app {

/// What the user asks for at present, with the steps that led there, and the files that keep it.
class Draft {
public:
    /// Takes in the settings that were saved beside the scene, unless a config file was named.
    /// `defaults` come before all other options, and are never saved.
    Draft(Request request, std::vector<Request::Option> defaults);

    const Request& request() const { return request_; }
    const Settings& settings() const { return settings_; }

    /// Throws a UsageError if the request is wrong.
    Settings settingsFor(Request request) const;
    void replace(Request request); ///< As above.

    void endStep(); ///< All since the last call is undone at once.
    /// The request before the last step, with the camera as it is now.
    std::optional<Request> stepBack();
    bool isSaved() const; ///< But for the camera.

    /// Takes options out of the request. They are still saved, unless they have been set again by then.
    void setAside(const std::function<bool(const Request::Option&)>& isUnusable);

    struct Saved {
        std::filesystem::path file;
        std::filesystem::path earlier; ///< Where its old text went, if that was changed by hand since it was read.
    };
    Saved save();

    std::filesystem::path stem() const; ///< The scene's path without its extension.

private:
    Request request_, saved_;
    std::vector<Request::Option> defaults_, unusable_;
    Settings settings_;
    std::vector<Request> steps_;
    std::filesystem::path file_;              // Ours to write: read or saved in this run.
    std::optional<std::string> valuesInFile_; // At that time.
};

} // namespace aglow::app
