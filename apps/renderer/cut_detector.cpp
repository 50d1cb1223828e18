#include "renderer/cut_detector.h"

#include "renderer/shaders.h"
#include "renderer/tuning.h"

#include <algorithm>

namespace aglow::renderer {
namespace {

// It is inversely proportional to the magnification.
double spanOf(const assets::Viewpoint& viewpoint) {
    return viewpoint.height > 0 ? viewpoint.height : std::tan(glm::radians(viewpoint.fovDegrees) / 2);
}

} // namespace

CutDetector::CutDetector(gpu::Device& device)
    : distances_(device, "renderer.readback", sizeof(float) * DISTANCE_GRID * DISTANCE_GRID) {
    for (gpu::Buffer& buffer : readbacks_) {
        buffer = gpu::Buffer(device, "renderer.readback", distances_.size(), gpu::Memory::Readback);
    }
}

// The median distance of the surfaces in the last frame that has finished. It is infinite if there were none.
double CutDetector::viewDistance() const {
    std::vector<float> found;
    if (framesMeasured_ >= readbacks_.size()) {
        std::ranges::copy_if(readbacks_[framesMeasured_ % readbacks_.size()].mapped<float>(), std::back_inserter(found),
                             [](float distance) { return distance > 0; });
    }
    std::ranges::sort(found);
    return found.empty() ? std::numeric_limits<double>::infinity() : found[found.size() / 2];
}

bool CutDetector::isCut(const assets::Viewpoint& last, const assets::Viewpoint& now) {
    const dvec3 step = now.eye - last.eye;
    const double surprise = std::min(glm::length(step), glm::distance(step, std::exchange(lastStep_, step)));
    const double zoom = spanOf(now) / spanOf(last);
    // An orthographic view is the same from any distance, and its height sets the scale instead.
    return surprise > CUT_JUMP_OF_DISTANCE * (last.height > 0 ? last.height : viewDistance()) ||
           glm::degrees(assets::radiansBetween(last, now)) > CUT_TURN_DEGREES ||
           std::max(zoom, 1 / zoom) > TAA_MAX_MAGNIFICATION || (last.height > 0) != (now.height > 0);
}

void CutDetector::measure(gpu::Recorder& recorder, const gpu::Image& depths, const ViewConstants& view) {
    recorder.pass(shaders::view_distances)
        .reads(depths)
        .writes(distances_)
        .constants(view)
        .run(DISTANCE_GRID, DISTANCE_GRID);
    recorder.copy(distances_, readbacks_[framesMeasured_++ % readbacks_.size()]);
}

} // namespace aglow::renderer
