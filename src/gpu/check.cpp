#include "gpu/check.h"

namespace aglow {

void check(VkResult result, std::string_view action) {
    if (result >= VK_SUCCESS) {
        return;
    }
    const std::string lead = "could not " + std::string(action) + ": ";
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        throw Failure(ErrorCode::OutOfMemory, lead + "out of host memory");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        throw Failure(ErrorCode::OutOfMemory, lead + "out of GPU memory");
    case VK_ERROR_TOO_MANY_OBJECTS:
        throw Failure(ErrorCode::OutOfMemory, lead + "the device allows no more allocations of memory");
    case VK_ERROR_DEVICE_LOST:
        throw Failure(ErrorCode::DeviceLost, lead + "the device was lost");
    default:
        throw Failure(ErrorCode::Internal, lead + "Vulkan error " + std::to_string(result));
    }
}

} // namespace aglow
