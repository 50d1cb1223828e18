#include "gpu/shader.h"

namespace aglow::gpu {
namespace {

// The few numbers of the SPIR-V specification that say what a compute shader binds.
enum Opcode : uint32_t {
    OpExecutionMode = 16,
    OpTypeImage = 25,
    OpTypeSampler = 26,
    OpTypePointer = 32,
    OpVariable = 59,
    OpDecorate = 71,
    OpMemberDecorate = 72,
    OpTypeAccelerationStructure = 5341,
};
enum Decoration : uint32_t { SpecId = 1, BuiltIn = 11, NonWritable = 24, BindingNumber = 33, DescriptorSet = 34 };
enum StorageClass : uint32_t { UniformConstant = 0, Uniform = 2, StorageBuffer = 12 };
constexpr uint32_t localSizeMode = 17;
constexpr uint32_t numWorkgroupsBuiltIn = 24;
constexpr uint32_t imageIsStorage = 2;
constexpr uint32_t imageIsBuffer = 5;
constexpr size_t headerWords = 5;
constexpr size_t idBoundWord = 3;

struct Id {
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t pointee = 0;
    bool readOnly = false;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
};

void decorate(Id& id, std::span<const uint32_t> decoration, ShaderInterface& interface) {
    if (decoration[0] == SpecId) {
        interface.specConstantMask |= 1U << decoration[1];
    } else if (decoration[0] == BuiltIn) {
        interface.readsGroupCount |= decoration[1] == numWorkgroupsBuiltIn;
    } else if (decoration[0] == NonWritable) {
        id.readOnly = true;
    } else if (decoration[0] == BindingNumber) {
        id.binding = decoration[1];
    } else if (decoration[0] == DescriptorSet) {
        id.set = decoration[1];
    }
}

VkDescriptorType imageType(bool isBuffer, bool isStorage) {
    if (isBuffer) {
        return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    }
    return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

ShaderBinding bindingOf(const Id& variable, const Id& pointee, uint32_t storageClass) {
    const VkDescriptorType type = storageClass == Uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : pointee.type;
    const bool storage = type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
                         type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    return {variable.set, variable.binding, type, storage && !variable.readOnly && !pointee.readOnly};
}

} // namespace

ShaderInterface reflect(std::span<const uint32_t> spirv) {
    ShaderInterface interface;
    std::vector<Id> ids(spirv[idBoundWord]);
    for (size_t at = headerWords; at < spirv.size(); at += spirv[at] >> 16U) {
        const std::span<const uint32_t> operands = spirv.subspan(at + 1, (spirv[at] >> 16U) - 1);
        switch (spirv[at] & 0xFFFFU) {
        case OpExecutionMode:
            if (operands[1] == localSizeMode) {
                interface.groupSize = {operands[2], operands[3], operands[4]};
            }
            break;
        case OpDecorate:
            decorate(ids[operands[0]], operands.subspan(1), interface);
            break;
        case OpMemberDecorate:
            decorate(ids[operands[0]], operands.subspan(2), interface);
            break;
        case OpTypeImage:
            ids[operands[0]].type = imageType(operands[2] == imageIsBuffer, operands[6] == imageIsStorage);
            break;
        case OpTypeSampler:
            ids[operands[0]].type = VK_DESCRIPTOR_TYPE_SAMPLER;
            break;
        case OpTypeAccelerationStructure:
            ids[operands[0]].type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
            break;
        case OpTypePointer:
            ids[operands[0]].pointee = operands[2];
            break;
        case OpVariable:
            if (operands[2] == UniformConstant || operands[2] == Uniform || operands[2] == StorageBuffer) {
                interface.bindings.push_back(bindingOf(ids[operands[1]], ids[ids[operands[0]].pointee], operands[2]));
            }
            break;
        default:
            break;
        }
    }
    return interface;
}

} // namespace aglow::gpu
