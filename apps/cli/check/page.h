#pragma once

#include "assets/images.h"
#include "common/report.h"

#include <span>

namespace aglow::app {

struct ComparedImages {
    assets::ByteImage ours, reference, heat;
};

struct SectionImages {
    ComparedImages picture, indirect;
};

/// One HTML page that needs no other file. `report` is what `aglow check --json` prints. `images` are those of its
/// views, and then of its path's worst moment if it has a path.
std::string checkPage(const Json& report, std::span<const SectionImages> images);

} // namespace aglow::app
