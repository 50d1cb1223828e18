// What the tests of the C API share. They call it through its shared library.
#pragma once

#include "support/support.h"

#include "c/fields.h"

#include <cstring>

namespace aglow::tests {

template <typename C>
C defaults(void (*init)(C*, size_t)) {
    C value;
    init(&value, sizeof(C));
    return value;
}

/// Whether a C struct holds the same values as its C++ counterpart.
template <typename C, typename Cpp>
bool isSame(const C& inC, const Cpp& inCpp) {
    if constexpr (std::is_enum_v<C>) {
        return static_cast<int>(inC) == static_cast<int>(inCpp);
    } else if constexpr (std::is_scalar_v<Cpp>) {
        return inC == inCpp;
    } else if constexpr (std::is_same_v<C, Cpp>) {
        return std::memcmp(&inC, &inCpp, sizeof(C)) == 0;
    } else if constexpr (std::is_array_v<C>) {
        return std::ranges::equal(inC, inCpp);
    } else if constexpr (std::is_pointer_v<C>) {
        return inC == nullptr;
    } else if constexpr (requires { inC.hasValue; }) {
        return inC.hasValue == inCpp.has_value() && (!inCpp || isSame(inC.value, *inCpp));
    } else if constexpr (requires { inC.function; }) {
        return inC.function == nullptr && !inCpp;
    } else if constexpr (requires { inC.allocate; }) {
        return inC.allocate == nullptr && inC.free == nullptr && !inCpp.allocate;
    } else if constexpr (requires { inCpp.size(); }) {
        return inC.count == inCpp.size();
    } else {
        bool same = true;
        c::Counterpart<C>::each(
            inC, inCpp, [&](c::Name, size_t, size_t, const auto& a, const auto& b) { same = same && isSame(a, b); });
        return same;
    }
}

/// Checks the codes of calls that were given `&error`.
struct Caller {
    void ok(AglowErrorCode code) const {
        if (code != AGLOW_SUCCESS) {
            throw std::runtime_error(error.message);
        }
    }

    testing::AssertionResult fails(AglowErrorCode code, AglowErrorCode expected, const char* words) const {
        const bool matches = code == expected && error.code == code && std::strstr(error.message, words) != nullptr;
        return testing::AssertionResult(matches) << "code " << code << ": " << error.message;
    }

    testing::AssertionResult refuses(AglowErrorCode code, const char* words) const {
        return fails(code, AGLOW_ERROR_INVALID_ARGUMENT, words);
    }

    /// Calls a function whose last arguments are a new object and the error. The object lasts until `releaseAll`.
    template <typename Object, typename Create, typename... Arguments>
    Object* make(void (*release)(Object*), Create create, Arguments... arguments) {
        Object* object = nullptr;
        ok(create(arguments..., &object, &error));
        objects.emplace_back(object, release);
        return object;
    }

    void releaseAll() { objects.clear(); }

    AglowError error{};
    std::vector<std::shared_ptr<void>> objects;
};

inline AglowContextOptions contextOptions() {
    AglowContextOptions options = defaults(aglowContextOptionsInit);
    options.instance = vulkan().instance();
    options.physicalDevice = vulkan().deviceInfo().handle;
    options.device = vulkan().device();
    options.getInstanceProcAddr = vkGetInstanceProcAddr;
    options.timePasses = true;
    return options;
}

/// A scene that holds `coloredFurnace`, in a context of its own.
struct Furnace : Caller {
    explicit Furnace(const AglowContextOptions& options = contextOptions())
        : context(make(aglowContextRelease, aglowContextCreate, &options)),
          scene(make(aglowSceneRelease, aglowSceneCreate, context, nullptr)) {
        mesh.positions = {walls.positions.data(), walls.positions.size(), 0};
        mesh.indices = {walls.indices.data(), walls.indices.size(), sizeof(uint32_t)};
        material.albedo = {wallAlbedo.r, wallAlbedo.g, wallAlbedo.b};
        material.emission = {warm.r, warm.g, warm.b};
        ok(aglowSceneAddMesh(scene, &mesh, &instance.mesh, &error));
        ok(aglowSceneAddMaterial(scene, &material, &instance.material, &error));
        ok(aglowSceneAddInstance(scene, &instance, &handle, &error));
    }

    void frame(const std::function<void(VkCommandBuffer)>& record = [](VkCommandBuffer) {}) {
        vulkan().frame([&](VkCommandBuffer commands) {
            ok(aglowContextBeginFrame(context, &error));
            ok(aglowSceneRecord(scene, commands, &error));
            record(commands);
        });
        vulkan().waitUntilIdle();
    }

    AglowContext* context;
    AglowScene* scene;
    ModelMesh walls = room(vec3(0), roomSize);
    AglowMesh mesh = defaults(aglowMeshInit);
    AglowMaterial material = defaults(aglowMaterialInit);
    AglowInstance instance = defaults(aglowInstanceInit);
    AglowInstanceHandle handle{};
};

inline constexpr AglowPosition furnaceFocus{2, 1, 2};

} // namespace aglow::tests
