#include "renderer/pose_history.h"

#include "renderer/records.h"
#include "renderer/shaders.h"

#include <algorithm>

namespace aglow::renderer {

PoseHistory::PoseHistory(gpu::Device& device)
    : ranges_(device, "renderer.poses", 0), triangles_(device, "renderer.poses", 0) {}

void PoseHistory::remember(gpu::Recorder& recorder, const scene::SceneView& scene) {
    if (version_ == scene.poseVersion()) {
        return;
    }
    std::vector<Range> deforming = scene.deformingTriangles();
    std::ranges::sort(deforming, {}, &Range::first);
    std::vector<PoseRange> ranges;
    uint32_t total = 0;
    for (const Range& range : deforming) {
        ranges.push_back({.firstTriangle = range.first, .firstCopy = total, .count = range.count});
        total += range.count;
    }

    const auto fit = [&](gpu::Buffer& buffer, size_t bytes) {
        if (buffer.size() != bytes) {
            buffer = gpu::Buffer(recorder.device(), "renderer.poses", bytes);
        }
    };
    fit(ranges_, sizeof(uint32_t) + std::span(ranges).size_bytes());
    fit(triangles_, total * sizeof(bvh::Triangle));
    if (total != 0) {
        recorder.uploadValue(ranges_, static_cast<uint32_t>(ranges.size()));
        recorder.upload(ranges_, std::as_bytes(std::span(ranges)), sizeof(uint32_t));
        recorder.pass(shaders::copy_poses)
            .uses(scene.bindings())
            .reads(ranges_)
            .writes(triangles_)
            .constants(total)
            .run(total);
    }
    version_ = scene.poseVersion();
}

} // namespace aglow::renderer
