#pragma once

#include "common/settings.h"

namespace aglow::app {

/// What a user has asked for, as text, before any default is filled in.
struct Request {
    struct Option {
        const Setting* setting = nullptr;
        std::string text;
        bool isTyped = false; ///< On the command line.
        std::string config;   ///< The file that it was read from, if any.
    };

    Command command = Render;
    std::string scene;
    std::vector<std::string> configs; ///< The config files that have been read into it.
    std::vector<Option> options;      ///< Later ones win.
    Edits edits;

    bool has(std::string_view name) const;
    bool hasTyped(std::string_view name) const;
    /// Appends the command line's options to those of the config files. A camera there replaces their whole viewpoint.
    void addTyped(const std::vector<Option>& typed);
    void set(std::string_view name, std::string text);
    void setViewpoint(const assets::Viewpoint& view); ///< In place of any camera.
    void reset(std::string_view name);
};

/// Throws a UsageError for a bad value, or for options that do not go together.
Settings settingsOf(const Request& request);

/// Completes "--OPTION does nothing ...". Empty if the option does take effect.
std::string whyUnused(const Setting& option, const Settings& settings, Command command);

} // namespace aglow::app
