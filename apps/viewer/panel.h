#pragma once

#include "viewer/dynamic_resolution.h"
#include "viewer/editor_state.h"
#include "viewer/gpu_time_graph.h"
#include "viewer/gui.h"

namespace aglow::app {

/// The controls at the window's right.
class Panel {
public:
    static float width() { return em(22); }

    void show(Session& session, EditorState& state, const GpuTimeGraph& graph, DynamicResolution& dynamicResolution);

private:
    std::string search_;
};

/// The values of `--gi`, in the order of the enum Gi.
inline constexpr std::array techniqueNames{"ddgi", "prt", "reference", "none"};

} // namespace aglow::app
