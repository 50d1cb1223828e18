// The conversions that are no templates, and the functions that fill in defaults.
#include "c/call.h"

namespace aglow::c {
namespace {

// Every sized struct is larger than a pointer, so this catches `sizeof pointer` as well as a missing `Init`.
constexpr uint32_t minStructSize = 12;

void runAndFree(void* task) noexcept {
    const std::unique_ptr<std::function<void()>> owned(static_cast<std::function<void()>*>(task));
    (*owned)();
}

// A wrong size is stored as it is, so that the call which receives the struct can say what is wrong. Nothing here
// throws, since `toC` fills a struct of the library's own size.
template <Sized C>
void init(C* output, size_t size, const CppOf<C>& value = {}) {
    if (output == nullptr) {
        return;
    }
    C whole = toC<C>(value);
    whole.structSize = static_cast<uint32_t>(size);
    std::memset(output, 0, size);
    std::memcpy(output, &whole, std::min(size, sizeof(C)));
}

template <typename C>
void initFrozen(C* output) {
    if (output != nullptr) {
        *output = toC<C>(CppOf<C>{});
    }
}

} // namespace

void refuse(Name name, const std::string& reason, ErrorCode code) {
    const std::string owner = name.owner != nullptr ? std::string(name.owner) + "." : "";
    throw Failure(code, owner + name.name + " " + reason);
}

void copyText(std::string_view text, std::span<char> buffer) noexcept {
    size_t length = std::min(text.size(), buffer.size() - 1);
    // The later bytes of a sequence are 10xxxxxx.
    while (length > 0 && length < text.size() && (static_cast<uint8_t>(text[length]) & 0xC0U) == 0x80U) {
        --length;
    }
    std::copy_n(text.begin(), length, buffer.begin());
    buffer[length] = '\0';
}

void checkSize(const char* type, uint32_t size, size_t librarySize) {
    if (size < minStructSize) {
        refuse({"structSize", type}, "is " + std::to_string(size) + ": call its Init function with the struct's size");
    }
    if (size > librarySize) {
        refuse({"structSize", type},
               "is " + std::to_string(size) + ", but this library knows " + std::to_string(librarySize) +
                   " bytes: it is older than the program's header, or the struct's Init function was not called",
               ErrorCode::Unsupported);
    }
}

bool hasField(Name field, size_t offset, size_t end, uint32_t size) {
    if (offset < size && size < end) {
        refuse({"structSize", field.owner}, "is " + std::to_string(size) + ", which ends within " + field.name);
    }
    return end <= size;
}

AglowErrorCode report(AglowError* error) noexcept {
    const auto describe = [error](ErrorCode cause, const char* message) {
        const AglowErrorCode code = Counterpart<AglowErrorCode>::toC(cause);
        if (error != nullptr) {
            error->code = code;
            copyText(message, error->message);
        }
        return code;
    };
    try {
        throw;
    } catch (const Failure& failure) {
        return describe(failure.code(), failure.what());
    } catch (const std::bad_alloc&) {
        return describe(ErrorCode::OutOfMemory, "out of memory");
    } catch (const std::exception& exception) {
        return describe(ErrorCode::Internal, exception.what());
    } catch (...) {
        return describe(ErrorCode::Internal, "a callback threw an exception");
    }
}

void read(const AglowAllocator& from, Allocator& to, Name /*name*/, Storage& /*storage*/) {
    auto& [allocate, release] = to; // This does not compile if Allocator grows.
    if (from.allocate != nullptr) {
        allocate = [from](MemoryRequest request, Allocation& allocation) {
            const std::string name(request.name);
            request.name = name;
            const auto wanted = toC<AglowMemoryRequest>(request);
            auto given = toC<AglowAllocation>(allocation);
            const VkResult result = from.allocate(from.user, &wanted, &given);
            allocation = CONVERTED(given);
            return result;
        };
    }
    if (from.free != nullptr) {
        release = [from](const Allocation& allocation) {
            const auto given = toC<AglowAllocation>(allocation);
            from.free(from.user, &given);
        };
    }
}

void read(const AglowLogCallback& from, decltype(ContextOptions::log)& to, Name /*name*/, Storage& /*storage*/) {
    if (from.function != nullptr) {
        to = [from](LogLevel level, std::string_view message) {
            std::array<char, 1024> text{}; // A log must not make a frame fail for want of memory.
            copyText(message, text);
            from.function(from.user, toC<AglowLogLevel>(level), text.data());
        };
    }
}

void read(const AglowRunTaskCallback& from, decltype(ContextOptions::runTask)& to, Name /*name*/,
          Storage& /*storage*/) {
    if (from.function != nullptr) {
        to = [from](std::function<void()> task) {
            // A job system must not throw, so without memory the task runs here.
            if (auto* const owned = new (std::nothrow) std::function<void()>()) {
                owned->swap(task);
                from.function(from.user, runAndFree, owned);
            } else {
                task();
            }
        };
    }
}

void read(const AglowOfferSubmitCallback& from, decltype(ContextOptions::offerSubmit)& to, Name /*name*/,
          Storage& /*storage*/) {
    if (from.function != nullptr) {
        to = [from](VkCommandBuffer commands) { return from.function(from.user, commands); };
    }
}

void read(const AglowShadowCascadeSpan& from, std::span<const ShadowCascade>& to, Name name, Storage& storage) {
    for (const AglowShadowCascade& cascade : spanOf(from.data, from.count, name)) {
        read(cascade, storage.cascades.emplace_back(), name, storage);
    }
    to = storage.cascades;
}

} // namespace aglow::c

using namespace aglow;
using namespace aglow::c;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define AGLOW_INIT(Type, parameter)                                                                                    \
    void aglow##Type##Init(Aglow##Type* parameter, size_t size) {                                                      \
        init(parameter, size);                                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

AGLOW_INIT(GBuffer, gBuffer)
AGLOW_INIT(ShadowMap, map)
AGLOW_INIT(ContextOptions, options)
AGLOW_INIT(Mesh, mesh)
AGLOW_INIT(GpuVertices, vertices)
AGLOW_INIT(Texture, texture)
AGLOW_INIT(GpuTexture, texture)
AGLOW_INIT(TextureUse, use)
AGLOW_INIT(Material, material)
AGLOW_INIT(Instance, instance)
AGLOW_INIT(Light, light)
AGLOW_INIT(Sun, sun)
AGLOW_INIT(Sky, sky)
AGLOW_INIT(SkyImage, image)
AGLOW_INIT(SkyCube, cube)
AGLOW_INIT(Atmosphere, atmosphere)
AGLOW_INIT(SceneOptions, options)
AGLOW_INIT(DdgiOptions, options)
AGLOW_INIT(DdgiStatistics, statistics)
AGLOW_INIT(ProbeRays, rays)
AGLOW_INIT(BakeOptions, options)
AGLOW_INIT(BakeStatistics, statistics)
AGLOW_INIT(BakeProgress, progress)
AGLOW_INIT(PrtOptions, options)
AGLOW_INIT(PrtStatistics, statistics)
AGLOW_INIT(PrtViewFrame, frame)
AGLOW_INIT(ResolveOptions, options)
AGLOW_INIT(ResolveFrame, frame)
AGLOW_INIT(ReflectionOptions, options)
AGLOW_INIT(ReflectionFrame, frame)
AGLOW_INIT(RadianceMapFrame, frame)
AGLOW_INIT(ShadowOptions, options)
AGLOW_INIT(ShadowFrame, frame)
AGLOW_INIT(ShadowStatistics, statistics)
AGLOW_INIT(RayBatch, batch)
AGLOW_INIT(QualityOptions, options)

void aglowTransformInit(AglowTransform* transform) {
    initFrozen(transform);
}

void aglowCameraInit(AglowCamera* camera) {
    initFrozen(camera);
}

void aglowShadowCascadeInit(AglowShadowCascade* cascade) {
    initFrozen(cascade);
}

void aglowDdgiOptionsClassic(AglowDdgiOptions* options, size_t size) {
    init(options, size, DdgiOptions::classic());
}

AglowErrorCode aglowOptionsFor(AglowQuality quality, AglowQualityOptions* options, AglowError* error) {
    return give(options, "options", error, [&] { return optionsFor(CONVERTED(quality)); });
}
