#include "gpu/functions.h"

#include "gpu/failure.h"

namespace aglow::gpu {
namespace {

template <typename Function, typename Loader, typename Owner>
void load(Function& function, Loader loader, Owner owner, const char* name) {
    function = reinterpret_cast<Function>(loader(owner, name));
    if (function == nullptr) {
        throw Failure(ErrorCode::Unsupported,
                      std::string(name) + " is missing: Aglow needs Vulkan 1.2, and VK_EXT_debug_utils for labels");
    }
}

} // namespace

Functions::Functions(const ContextOptions& options) : device(options.device) {
#define AGLOW_FROM_INSTANCE(name) load(name, options.getInstanceProcAddr, options.instance, "vk" #name);
#define AGLOW_FROM_DEVICE(name) load(name, GetDeviceProcAddr, device, "vk" #name);
    AGLOW_INSTANCE_FUNCTIONS(AGLOW_FROM_INSTANCE)
    AGLOW_DEVICE_FUNCTIONS(AGLOW_FROM_DEVICE)
    if (options.labelPasses) {
        AGLOW_LABEL_FUNCTIONS(AGLOW_FROM_INSTANCE)
    }
}

} // namespace aglow::gpu
