// What may have caused an error, and what to do about it.
#pragma once

#include "cli/check/technique_runner.h"

namespace aglow::app {

/// An error that wants explaining: a whole view's, or a spot's.
struct Symptom {
    Errors errors;
    Part part = Part::Direct; ///< The one to explain.
    Settling settling;
    uint32_t pathsPerPixel = 0; ///< The reference's.
    bool isOnPath = false;
    bool needsMotion = false; ///< Most of it goes when the camera and the scene stop.
    float probeSpacing = 0;   ///< Both are 0 without probes.
    uint32_t probes = 0;
};

struct Advice {
    std::string cause;  ///< A word for programs. docs/check.md lists them.
    std::string reason; ///< A sentence for people.
    std::string action; ///< As the user would type it. It is empty if nothing is known to help.
    /// Makes that change, so that it can be tried. It is empty if that takes more than other settings.
    std::function<void(Request&)> apply{};
};

/// The possible causes, the likeliest first. The last one cannot be tried, and stands if no other helps.
std::vector<Advice> adviceFor(const Symptom& symptom, TechniqueRunner& runner);

} // namespace aglow::app
