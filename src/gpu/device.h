#pragma once

#include "gpu/capabilities.h"
#include "gpu/descriptors.h"
#include "gpu/memory.h"
#include "gpu/pipelines.h"
#include "gpu/timers.h"

#include <map>
#include <memory>
#include <vector>

namespace aglow {
struct Workers;
}

namespace aglow::gpu {

/// A frame's uploads beyond this get staging memory of their own, which is freed when the frame has finished.
constexpr VkDeviceSize maxKeptStaging = 32U << 20U;

/// What a frame needs until the GPU has finished it.
struct Frame {
    DescriptorArena descriptors; ///< For the sets that the application binds.
    DescriptorCache passDescriptors;
    Timers timers;
    std::vector<std::shared_ptr<Resource>> held;
    Buffer staging;
    VkDeviceSize stagedBytes = 0;
};

/// The inside of a Context. Whoever holds a Buffer or an Image also shares the Device, declared before them.
class Device {
public:
    explicit Device(const ContextOptions& contextOptions);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() = default;

    void beginFrame();
    uint64_t frameNumber() const { return frameNumber_; } ///< From 1.
    uint32_t frameSlot() const { return frameNumber_ % options.framesInFlight; }
    Frame& frame();

    /// Keeps a resource alive until this frame has finished.
    void hold(const std::shared_ptr<Resource>& resource);

    Program& program(const Shader& shader);
    /// Compiles those that are missing, side by side.
    void compile(const PipelineList& pipelines);
    Workers workers() const;
    VkSampler linearSampler() const { return *linearSampler_; } ///< Trilinear, clamped.
    VkDeviceSize maxTexelBufferBytes() const { return VkDeviceSize{16} * limits.maxTexelBufferElements; }
    VkDeviceSize maxBufferBytes(Memory kind) const;
    void requireBufferFits(const char* name, VkDeviceSize bytes, Memory kind = Memory::Gpu) const;
    /// Gives every frame so much staging memory now, which it would otherwise allocate when it first needs it.
    void reserveStaging(VkDeviceSize bytes);

    void log(LogLevel level, const std::string& message) const;

    uint64_t& bytesHeldBy(std::string_view name);
    std::span<const MemoryUse> memoryUse();
    std::span<const PassTime> passTimes() const { return passTimes_; }

    const ContextOptions options;
    const Functions vk;
    const Capabilities capabilities;
    const VkPhysicalDeviceLimits& limits;
    Allocator allocator;
    uint64_t unsubmittedWork = 0; ///< Since the frame began, or since the last ContextOptions::offerSubmit.
    uint64_t resourcesMade = 0;
    uint64_t barrierEpoch = 1; ///< Counts barriers: two uses of a resource can only race within one epoch.

private:
    std::optional<BlockAllocator> blocks_; // Unless the application allocates.
    Owned<VkSampler> linearSampler_;
    std::map<const Shader*, Program> programs_;
    std::vector<MemoryUse> memoryUse_;
    std::vector<PassTime> passTimes_;
    std::vector<Frame> frames_;
    uint64_t frameNumber_ = 0;
};

} // namespace aglow::gpu
