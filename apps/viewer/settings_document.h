#pragma once

#include "common/request.h"

#include <filesystem>

namespace aglow::app {

/// The settings as a document that the user edits: the current request, its undo history, and its config file.
class SettingsDocument {
public:
    static constexpr const char* recoverySuffix = ".unsaved.toml";

    /// Reads the settings that were saved beside the scene, unless the request names a config file. `defaults` have the
    /// lowest priority, and are never saved.
    SettingsDocument(Request request, std::vector<Request::Option> defaults);

    const Request& request() const { return request_; }
    const Settings& settings() const { return settings_; }

    /// Both throw a UsageError if the request is invalid.
    Settings settingsFor(Request request) const;
    void replace(Request request);

    void endUndoStep(); ///< Makes one undo step of all changes since the last call.
    /// Removes the last undo step, and returns the request before it with the current viewpoint. Empty if there is no
    /// step.
    std::optional<Request> popUndoStep();
    bool isSaved() const; ///< Changes of viewpoint do not count.

    /// Disables options that cannot be used now. They are still saved, unless the user has set them again by then.
    void suspendOptions(const std::function<bool(const Request::Option&)>& isUnusable);

    struct Saved {
        std::filesystem::path file;
        std::filesystem::path earlier;     ///< A backup of the file, made if someone else changed it after it was read.
        std::vector<std::string> comeBack; ///< Keys that were removed, but that another --config file still has.
    };
    Saved save();

    std::filesystem::path stem() const; ///< The scene's path without its extension.

private:
    Request request_, saved_;
    Request inherited_; // From the config files that were read before `file_`.
    std::vector<Request::Option> defaults_, suspended_;
    Settings settings_;
    std::vector<Request> undoSteps_;
    std::filesystem::path file_;              // The file that this run read or saved, and so may overwrite.
    std::optional<std::string> valuesInFile_; // Its values at that time, to detect outside edits.
};

} // namespace aglow::app
