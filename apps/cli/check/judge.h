// Judges a view or the camera path, and describes it as docs/check.md says.
#pragma once

#include "cli/check/page.h"
#include "cli/check/technique_runner.h"

namespace aglow::app {

struct Verdict {
    Json report;
    SectionImages images;
};

/// `sections` is the number that the page will have, by which its pictures are reduced.
Verdict judgeView(TechniqueRunner& runner, const assets::ModelCamera& camera, size_t sections);
Verdict judgePath(TechniqueRunner& runner, size_t sections);

} // namespace aglow::app
