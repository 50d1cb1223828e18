// What the files that declare settings share.
#pragma once

#include "common/settings.h"

namespace aglow::app {

constexpr uint32_t maxFrames = 10'000'000;

// The commands that accept a setting.
constexpr uint32_t images = Render | Bench | Check | View;
constexpr uint32_t runs = Render | Sample | Bench | Check | View;
constexpr uint32_t bakes = runs | Baking;

// The effects that settings have. Each declaration below names one.
constexpr Effect controlsRun{.isPerRun = true};
constexpr Effect readEachFrame{};
constexpr Effect animatable{.canChangeMidRun = true};
constexpr Effect movesCamera{.canChangeMidRun = true, .isViewpoint = true};
constexpr Effect rebuildsRenderers{.invalidates = Invalidates::Renderers};
constexpr Effect restartsLighting{.invalidates = Invalidates::Lighting};
constexpr Effect reloadsModel{.invalidates = Invalidates::Model};
constexpr Effect tunesLookup{.invalidates = Invalidates::Renderers, .usedBy = UsedBy::Lookup};
constexpr Effect placesProbes{.invalidates = Invalidates::Lighting, .usedBy = UsedBy::ProbePlacement};
constexpr Effect tunesDdgi{.invalidates = Invalidates::Lighting, .usedBy = UsedBy::Ddgi};
constexpr Effect tunesBaker{.usedBy = UsedBy::Baker}; // It applies to the next bake, and leaves the current one alone.
constexpr Effect namesBakeFile{.invalidates = Invalidates::Lighting, .usedBy = UsedBy::BakeLoader};
constexpr Effect tunesRelighting{.usedBy = UsedBy::Relighting, .canChangeMidRun = true};

// The groups of probe_settings.cpp. settings.cpp has the others.
std::vector<Setting> probeSettings();
std::vector<Setting> ddgiSettings();
std::vector<Setting> bakeSettings();
std::vector<Setting> relightSettings();

} // namespace aglow::app
