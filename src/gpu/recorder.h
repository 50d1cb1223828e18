#pragma once

#include "gpu/device.h"
#include "gpu/sets.h"

#include <array>
#include <span>

namespace aglow::gpu {

/// Bindings that many passes share, and the specialisation constants that go with them.
struct SharedSet {
    uint32_t set = 0;
    std::span<const Binding> bindings; ///< Their owner outlives the passes.
    SpecConstants specConstants{};
};

// Work is counted so that no submission need be long. One unit is a thread that traces no ray.
constexpr uint64_t workPerRay = 4;
constexpr uint64_t workPerBuiltTriangle = 8;
/// An H200 does so much in about a millisecond, and we take the slowest GPUs to need 150 times as long.
constexpr uint64_t workPerSlice = uint64_t{1} << 24U;

class Recorder;

/// One dispatch, described as a chain that ends in `run`, `runGroups` or `runIndirect`.
/// Its own bindings are set 0, numbered in the order in which `reads` and `writes` name them.
class [[nodiscard]] Pass {
public:
    Pass(Recorder& recorder, const Shader& shader);

    Pass& uses(const SharedSet& shared);

    template <typename... Resources>
    Pass& reads(const Resources&... resources) {
        ((own_.at(ownCount_++) = resources), ...);
        return *this;
    }

    template <typename... Resources>
    Pass& writes(Resources&&... resources) {
        static_assert(((!std::is_same_v<Resources, const Buffer&> && !std::is_same_v<Resources, const Image&>)&&...),
                      "a pass may not write a buffer or an image through a const reference");
        writable_ |= ((1U << sizeof...(resources)) - 1) << ownCount_;
        return reads(resources...);
    }

    /// `values` must last until the pass runs.
    template <typename T>
    Pass& constants(const T& values) {
        static_assert(sizeof(T) <= pushConstantBytes);
        constants_ = std::as_bytes(std::span(&values, 1));
        return *this;
    }

    /// Times and labels it under another name than its shader's. `name` is a literal.
    Pass& named(const char* name) {
        name_ = name;
        return *this;
    }

    /// Adds to the specialisation constants that it has.
    Pass& specialise(const SpecConstants& more);

    /// For a shader whose threads each trace more than about one ray.
    Pass& tracesRays(uint32_t perThread) {
        workPerThread_ = workPerRay * perThread;
        return *this;
    }

    /// A dispatch of more than `workPerSlice` is divided into bands, between which the application may submit.
    void run(uint32_t threadsX, uint32_t threadsY = 1);
    void runGroups(uint32_t x, uint32_t y = 1);
    void runIndirect(const Buffer& arguments, VkDeviceSize offset);

private:
    void begin(const Buffer* arguments); // Those of an indirect dispatch.
    void bind();

    Recorder& recorder_;
    const Shader& shader_;
    const char* name_;
    Program& program_;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
    uint64_t workPerThread_;
    std::array<Binding, bindingsPerSet> own_;
    uint32_t ownCount_ = 0;
    std::array<std::span<const Binding>, setCount> sets_;
    uint32_t writable_ = 0;
    std::span<const std::byte> constants_;
    SpecConstants specConstants_{};
};

/// Records passes and transfers, with the barriers, labels and timers that follow from what they touch.
/// It orders itself after all earlier commands, and all later ones after itself.
///
/// Passes in a row that need no barrier between them run together, and fill a GPU that each alone would leave half
/// idle. A timestamp would part them, so they are timed together, as the first of them.
class Recorder {
public:
    /// Transfers are timed as `transferName`.
    Recorder(Device& device, VkCommandBuffer commands, const char* transferName);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    Device& device() const { return device_; }
    Pass pass(const Shader& shader) { return {*this, shader}; }

    void upload(const Buffer& target, std::span<const std::byte> bytes, VkDeviceSize offset = 0);
    void upload(const Image& target, std::span<const std::byte> bytes, std::span<const VkBufferImageCopy> regions);
    void upload(const Image& target, std::span<const std::byte> bytes);

    /// Memory that the caller fills, and must not read. `scatter` deals its bytes out to ranges that do not overlap.
    struct Staged {
        Buffer buffer;
        VkDeviceSize offset = 0;
        std::span<std::byte> bytes;
    };
    struct ByteRange {
        VkDeviceSize offset = 0, size = 0;
    };
    Staged stage(size_t byteCount);
    void upload(const Buffer& target, std::span<const std::byte> bytes, std::span<const ByteRange> ranges); ///< Both.
    void scatter(const Staged& source, const Buffer& target, std::span<const ByteRange> ranges);

    void waitForAll(); ///< Orders even what shares no resource.
    void clear(const Buffer& target);
    void clear(const Image& target);
    Buffer clearedBuffer(const char* name, VkDeviceSize bytes); ///< A new one.
    void copy(const Buffer& source, const Buffer& target);
    void copy(const Buffer& source, const Image& target, std::span<const VkBufferImageCopy> regions);
    void copy(const Image& source, const Buffer& target);
    void copy(const Image& source, const Image& target); ///< Every level and layer of `source`.

    template <typename T>
    void uploadValue(const Buffer& target, const T& value) {
        upload(target, std::as_bytes(std::span(&value, 1)));
    }

    struct Use {
        const std::shared_ptr<Resource>* resource;
        bool written;
    };

    /// Records other commands, timed as `name`, which use these resources and do so much work.
    template <typename Record>
    void command(const char* name, std::span<const Use> uses, uint64_t work, const Record& record) {
        spend(work);
        beginPass(name, uses);
        record(commands_);
        endPass();
    }

private:
    friend class Pass;
    class TransferLayout;

    void spend(uint64_t work); // Before it is recorded. The command buffer may then have lost its bindings.
    void beginTransfer(std::initializer_list<Use> uses);
    void beginPass(const char* name, std::span<const Use> uses);
    void endPass();
    void synchronise(const char* name, std::span<const Use> uses);
    void barrier(VkPipelineStageFlags before, VkPipelineStageFlags after);
    void changeLayout(VkImage image, VkImageLayout from, VkImageLayout to);
    void time(const char* name, bool waits);
    void endTime();
    Staged stage(std::span<const std::byte> bytes);

    Device& device_;
    const Functions& vk_;
    VkCommandBuffer commands_;
    const char* transferName_;
    VkPipelineStageFlags ownStages_;
    const char* timedName_ = nullptr; // Of the first pass since the last timestamp.
};

} // namespace aglow::gpu
