#include "gpu/recorder.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace aglow::gpu {
namespace {

constexpr VkPipelineStageFlags plainStages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkAccessFlags anyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
constexpr size_t largestInlineUpload = 65536;

VkBufferImageCopy firstLevel(const Image& image) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = {image.shape().width, image.shape().height, 1}};
}

} // namespace

Pass::Pass(Recorder& recorder, const Shader& shader)
    : recorder_(recorder), shader_(shader), name_(shader.name), program_(recorder.device_.program(shader)),
      workPerThread_(shader.traces() ? workPerRay : 1) {}

Pass& Pass::uses(const SharedSet& shared) {
    sets_.at(shared.set) = shared.bindings;
    return specialise(shared.specConstants);
}

Pass& Pass::specialise(const SpecConstants& more) {
    specConstants_ = specConstants_ | more;
    return *this;
}

// Binds it, and orders it after the commands that it depends on.
void Pass::begin(const Buffer* arguments) {
    specConstants_ = program_.ownOf(specConstants_);
    pipeline_ = program_.find(specConstants_);
    if (pipeline_ == VK_NULL_HANDLE) {
        recorder_.device_.compile({{{&shader_, specConstants_}}});
        pipeline_ = program_.find(specConstants_);
    }
    sets_[PASS_SET] = std::span(own_).first(ownCount_);
    std::array<Recorder::Use, size_t{setCount} * bindingsPerSet + 1> uses{};
    size_t useCount = 0;
    if (arguments != nullptr) {
        uses[useCount++] = {&arguments->resource(), false};
    }
    for (const ShaderBinding& binding : program_.interface().bindings) {
        if (binding.binding >= sets_.at(binding.set).size() ||
            (binding.set == 0 && binding.written != ((writable_ >> binding.binding & 1U) != 0))) {
            throw Failure(ErrorCode::Internal, std::string(name_) + " and its pass disagree on binding " +
                                                   std::to_string(binding.set) + "." + std::to_string(binding.binding));
        }
        if (const std::shared_ptr<Resource>* owner = sets_[binding.set][binding.binding].owner) {
            uses.at(useCount++) = {owner, binding.written};
        }
    }
    bind();
    recorder_.beginPass(name_, std::span(uses).first(useCount));
}

void Pass::bind() {
    Device& device = recorder_.device_;
    const std::vector<ShaderBinding>& wanted = program_.interface().bindings;
    VkCommandBuffer commands = recorder_.commands_;
    device.vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    for (uint32_t set = 0; set < setCount; ++set) {
        if (std::ranges::find(wanted, set, &ShaderBinding::set) != wanted.end()) {
            VkDescriptorSet written =
                device.frame().passDescriptors.write(program_.setLayout(set), wanted, set, sets_[set]);
            device.vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program_.layout(), set, 1,
                                            &written, 0, nullptr);
        }
    }
    if (!constants_.empty()) {
        device.vk.CmdPushConstants(commands, program_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                   static_cast<uint32_t>(constants_.size()), constants_.data());
    }
}

void Pass::run(uint32_t threadsX, uint32_t threadsY) {
    const std::array<uint32_t, 3>& group = program_.interface().groupSize;
    runGroups((threadsX + group[0] - 1) / group[0], (threadsY + group[1] - 1) / group[1]);
}

void Pass::runGroups(uint32_t x, uint32_t y) {
    const auto& most = recorder_.device_.limits.maxComputeWorkGroupCount;
    if (x > most[0] || y > most[1]) {
        throw Failure(ErrorCode::LimitExceeded, std::string(name_) + " has more work than one dispatch holds");
    }
    const ShaderInterface& interface = program_.interface();
    const uint64_t workPerGroup = workPerThread_ * interface.groupSize[0] * interface.groupSize[1];
    const auto groupsPerBand =
        interface.readsGroupCount ? UINT32_MAX : static_cast<uint32_t>(workPerSlice / workPerGroup);
    const uint32_t columns = std::clamp(x, 1U, groupsPerBand);
    const uint32_t rows = std::clamp(y, 1U, groupsPerBand / columns);
    recorder_.spend(workPerGroup * columns * rows);
    begin(nullptr);
    try {
        for (uint32_t row = 0; row < y; row += rows) {
            for (uint32_t column = 0; column < x; column += columns) {
                const uint32_t width = std::min(columns, x - column);
                const uint32_t height = std::min(rows, y - row);
                if (row != 0 || column != 0) {
                    recorder_.spend(workPerGroup * width * height);
                    bind();
                }
                recorder_.vk_.CmdDispatchBase(recorder_.commands_, column, row, 0, width, height, 1);
            }
        }
    } catch (...) {
        recorder_.endPass();
        throw;
    }
    recorder_.endPass();
}

void Pass::runIndirect(const Buffer& arguments, VkDeviceSize offset) {
    begin(&arguments);
    recorder_.vk_.CmdDispatchIndirect(recorder_.commands_, arguments.handle(), offset);
    recorder_.endPass();
}

Recorder::Recorder(Device& device, VkCommandBuffer commands, const char* transferName)
    : device_(device), vk_(device.vk), commands_(commands), transferName_(transferName),
      ownStages_(plainStages | (vk_.rayQuery ? VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR : 0)) {
    require(commands != VK_NULL_HANDLE, "the command buffer is null");
    device.frame(); // Fails early if no frame has begun.
    if (device.options.timePasses) {
        device.frame().timers.stamp(commands);
    }
    barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, ownStages_);
}

Recorder::~Recorder() {
    (void)guarded([&] { endTime(); }); // At worst a time goes missing.
    barrier(ownStages_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);
}

void Recorder::spend(uint64_t work) {
    uint64_t& unsubmitted = device_.unsubmittedWork;
    if (unsubmitted != 0 && unsubmitted + work > workPerSlice && device_.options.offerSubmit) {
        unsubmitted = 0;
        check(device_.options.offerSubmit(commands_), "submit a part of the frame");
    }
    unsubmitted += work;
}

// A timestamp takes time itself, so there is one only where the name changes: before a barrier, or after transfers.
void Recorder::time(const char* name, bool waits) {
    if (timedName_ != nullptr && std::strcmp(name, timedName_) != 0 && (waits || timedName_ == transferName_)) {
        endTime();
    }
    if (name != transferName_ || timedName_ == nullptr) {
        device_.frame().timers.add(name);
    }
    timedName_ = timedName_ != nullptr ? timedName_ : name;
}

void Recorder::endTime() {
    if (std::exchange(timedName_, nullptr) != nullptr) {
        device_.frame().timers.stamp(commands_);
    }
}

void Recorder::waitForAll() {
    endTime();
    barrier(ownStages_, ownStages_);
}

void Recorder::barrier(VkPipelineStageFlags before, VkPipelineStageFlags after) {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT, anyAccess};
    vk_.CmdPipelineBarrier(commands_, before, after, 0, 1, &memory, 0, nullptr, 0, nullptr);
    ++device_.barrierEpoch;
}

void Recorder::changeLayout(VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = anyAccess,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = wholeImage};
    vk_.CmdPipelineBarrier(commands_, ownStages_, ownStages_, 0, 0, nullptr, 0, nullptr, 1, &transition);
}

// Copies of images are rare, and validation warns of those made in GENERAL.
class Recorder::TransferLayout {
public:
    TransferLayout(Recorder& recorder, const Image& image, VkImageLayout wanted)
        : layout(wanted), recorder_(recorder), image_(image.handle()) {
        recorder_.changeLayout(image_, VK_IMAGE_LAYOUT_GENERAL, layout);
    }
    TransferLayout(const TransferLayout&) = delete;
    TransferLayout& operator=(const TransferLayout&) = delete;
    ~TransferLayout() { recorder_.changeLayout(image_, layout, VK_IMAGE_LAYOUT_GENERAL); }

    const VkImageLayout layout;

private:
    Recorder& recorder_;
    VkImage image_;
};

void Recorder::synchronise(const char* name, std::span<const Use> uses) {
    const auto races = [&](const Use& use) {
        const Resource& resource = **use.resource;
        return resource.writtenInEpoch == device_.barrierEpoch ||
               (use.written && resource.readInEpoch == device_.barrierEpoch);
    };
    const bool waits = std::ranges::any_of(uses, races);
    if (device_.options.timePasses) {
        time(name, waits);
    }
    if (waits) {
        barrier(ownStages_, ownStages_);
    }
    for (const Use& use : uses) {
        Resource& resource = **use.resource;
        device_.hold(*use.resource);
        (use.written ? resource.writtenInEpoch : resource.readInEpoch) = device_.barrierEpoch;
        if (std::exchange(resource.needsLayout, false)) {
            changeLayout(*resource.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        }
    }
}

void Recorder::beginPass(const char* name, std::span<const Use> uses) {
    synchronise(name, uses);
    if (device_.options.labelPasses) {
        const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
        vk_.CmdBeginDebugUtilsLabelEXT(commands_, &label);
    }
}

void Recorder::endPass() {
    if (device_.options.labelPasses) {
        vk_.CmdEndDebugUtilsLabelEXT(commands_);
    }
}

void Recorder::beginTransfer(std::initializer_list<Use> uses) {
    synchronise(transferName_, uses);
}

// Allocating takes longer than most uploads, so a frame keeps a buffer for those that come again and again.
Recorder::Staged Recorder::stage(size_t byteCount) {
    Frame& frame = device_.frame();
    const VkDeviceSize end = (frame.stagedBytes + byteCount + 15) / 16 * 16;
    const bool isKept = end <= maxKeptStaging;
    if (isKept && end > frame.staging.size()) {
        frame.staging = Buffer(device_, "gpu.staging", std::bit_ceil(end), Memory::Upload);
    }
    const Buffer staging = isKept ? frame.staging : Buffer(device_, "gpu.staging", byteCount, Memory::Upload);
    const VkDeviceSize offset = isKept ? std::exchange(frame.stagedBytes, end) : 0;
    device_.hold(staging.resource());
    return {staging, offset, staging.mapped<std::byte>().subspan(offset, byteCount)};
}

Recorder::Staged Recorder::stage(std::span<const std::byte> bytes) {
    Staged staged = stage(bytes.size());
    std::memcpy(staged.bytes.data(), bytes.data(), bytes.size());
    return staged;
}

void Recorder::scatter(const Staged& source, const Buffer& target, std::span<const ByteRange> ranges) {
    std::vector<VkBufferCopy> regions;
    for (VkDeviceSize from = source.offset; const ByteRange& range : ranges) {
        if (!regions.empty() && regions.back().dstOffset + regions.back().size == range.offset) {
            regions.back().size += range.size;
        } else {
            regions.push_back({from, range.offset, range.size});
        }
        from += range.size;
    }
    beginTransfer({{&target.resource(), true}});
    vk_.CmdCopyBuffer(commands_, source.buffer.handle(), target.handle(), static_cast<uint32_t>(regions.size()),
                      regions.data());
}

void Recorder::upload(const Buffer& target, std::span<const std::byte> bytes, std::span<const ByteRange> ranges) {
    if (ranges.size() == 1) {
        upload(target, bytes, ranges.front().offset);
    } else if (!ranges.empty()) {
        scatter(stage(bytes), target, ranges);
    }
}

void Recorder::upload(const Buffer& target, std::span<const std::byte> bytes, VkDeviceSize offset) {
    if (bytes.empty()) {
        return;
    }
    beginTransfer({{&target.resource(), true}});
    if (bytes.size() <= largestInlineUpload) {
        vk_.CmdUpdateBuffer(commands_, target.handle(), offset, bytes.size(), bytes.data());
    } else {
        const Staged staged = stage(bytes);
        const VkBufferCopy region{staged.offset, offset, bytes.size()};
        vk_.CmdCopyBuffer(commands_, staged.buffer.handle(), target.handle(), 1, &region);
    }
}

void Recorder::upload(const Image& target, std::span<const std::byte> bytes,
                      std::span<const VkBufferImageCopy> regions) {
    const Staged source = stage(bytes);
    std::vector<VkBufferImageCopy> staged(regions.begin(), regions.end());
    for (VkBufferImageCopy& region : staged) {
        region.bufferOffset += source.offset;
    }
    copy(source.buffer, target, staged);
}

void Recorder::copy(const Buffer& source, const Image& target, std::span<const VkBufferImageCopy> regions) {
    beginTransfer({{&source.resource(), false}, {&target.resource(), true}});
    const TransferLayout to(*this, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vk_.CmdCopyBufferToImage(commands_, source.handle(), target.handle(), to.layout,
                             static_cast<uint32_t>(regions.size()), regions.data());
}

void Recorder::upload(const Image& target, std::span<const std::byte> bytes) {
    upload(target, bytes, std::array{firstLevel(target)});
}

void Recorder::clear(const Buffer& target) {
    beginTransfer({{&target.resource(), true}});
    vk_.CmdFillBuffer(commands_, target.handle(), 0, VK_WHOLE_SIZE, 0);
}

Buffer Recorder::clearedBuffer(const char* name, VkDeviceSize bytes) {
    Buffer made(device(), name, bytes);
    clear(made);
    return made;
}

void Recorder::clear(const Image& target) {
    beginTransfer({{&target.resource(), true}});
    const VkClearColorValue black{};
    vk_.CmdClearColorImage(commands_, target.handle(), VK_IMAGE_LAYOUT_GENERAL, &black, 1, &wholeImage);
}

void Recorder::copy(const Buffer& source, const Buffer& target) {
    beginTransfer({{&source.resource(), false}, {&target.resource(), true}});
    const VkBufferCopy region{0, 0, std::min(source.size(), target.size())};
    vk_.CmdCopyBuffer(commands_, source.handle(), target.handle(), 1, &region);
}

void Recorder::copy(const Image& source, const Buffer& target) {
    beginTransfer({{&source.resource(), false}, {&target.resource(), true}});
    const VkBufferImageCopy region = firstLevel(source);
    const TransferLayout from(*this, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vk_.CmdCopyImageToBuffer(commands_, source.handle(), from.layout, target.handle(), 1, &region);
}

void Recorder::copy(const Image& source, const Image& target) {
    beginTransfer({{&source.resource(), false}, {&target.resource(), true}});
    const TransferLayout from(*this, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const TransferLayout to(*this, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const ImageShape& shape = source.shape();
    for (uint32_t level = 0; level < shape.levels; ++level) {
        const VkImageSubresourceLayers layers{VK_IMAGE_ASPECT_COLOR_BIT, level, 0, std::max(shape.layers, 1U)};
        const VkImageCopy region{.srcSubresource = layers,
                                 .dstSubresource = layers,
                                 .extent = {shape.width >> level, shape.height >> level, 1}};
        vk_.CmdCopyImage(commands_, source.handle(), from.layout, target.handle(), to.layout, 1, &region);
    }
}

} // namespace aglow::gpu
