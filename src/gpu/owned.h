#pragma once

#include "gpu/failure.h"
#include "gpu/functions.h"

#include <utility>

namespace aglow::gpu {

/// A Vulkan object that is destroyed with its holder.
template <typename Object>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Object, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Object object, Destroy destroy) : device_(device), object_(object), destroy_(destroy) {}

    template <typename Create, typename Info>
    Owned(VkDevice device, Create create, Destroy destroy, const Info& info, const std::string& action)
        : device_(device), destroy_(destroy) {
        check(create(device, &info, nullptr, &object_), action);
    }

    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(object_, other.object_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (object_ != VK_NULL_HANDLE) {
            destroy_(device_, object_, nullptr);
        }
    }

    Object operator*() const { return object_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Object object_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

} // namespace aglow::gpu
