#pragma once

#include "assets/viewpoint.h"
#include "gpu/recorder.h"
#include "renderer/records.h"
#include "renderer/vulkan_device.h"

namespace aglow::renderer {

/// Tells a cut, after which no history is of use, from a fast move of the camera. An engine knows when it cuts, but
/// this renderer is only given a viewpoint for each frame.
///
/// It is a cut if the camera turns or zooms too far in one frame, or if it jumps. A step is a jump if it is long
/// compared with the distance of what the camera saw, and does not continue the step before it. So the rule holds at
/// any scale, and a flight may be as fast as it likes.
class CutDetector {
public:
    explicit CutDetector(gpu::Device& device);

    /// Call these once in each frame, in this order. `depths` is that frame's depth image.
    bool isCut(const assets::Viewpoint& last, const assets::Viewpoint& now);
    void measure(gpu::Recorder& recorder, const gpu::Image& depths, const ViewConstants& view);

private:
    double viewDistance() const;

    gpu::Buffer distances_;
    // Each is read just before it is written again, when the frame that wrote it has finished.
    std::array<gpu::Buffer, VulkanDevice::framesInFlight> readbacks_;
    uint64_t framesMeasured_ = 0;
    dvec3 lastStep_{0};
};

} // namespace aglow::renderer
