// Judges a view or the camera path, and describes it as docs/check.md says.
#pragma once

#include "cli/check/page.h"
#include "cli/check/studio.h"

namespace aglow::app {

struct Verdict {
    Json report;
    SectionImages images;
};

/// `sections` is the number that the page will have, by which its pictures are reduced.
Verdict judgeView(Studio& studio, const assets::ModelCamera& camera, size_t sections);
Verdict judgePath(Studio& studio, size_t sections);

} // namespace aglow::app
