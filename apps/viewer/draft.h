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

    std::filesystem::path save();
    std::filesystem::path saveAside() const; ///< To a file that is read only when asked for.

    /// Beside the scene, and named after it. No file has that name yet.
    std::filesystem::path freshPath(const std::string& suffix) const;

private:
    std::filesystem::path pathWith(const std::string& suffix) const;

    Request request_, saved_;
    std::vector<Request::Option> defaults_;
    Settings settings_;
    std::vector<Request> steps_;
    std::filesystem::path file_; // Ours to write: read or saved in this run.
};

} // namespace aglow::app
