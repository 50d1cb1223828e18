// The objects of the C API, and what each of its functions is made of.
#pragma once

#include "c/convert.h"

#include <aglow/bakefile.h>

/// An array that C reads, and the names that it points to.
template <typename Entry>
struct AglowListing {
    std::vector<std::string> names;
    std::vector<Entry> entries;
};

struct AglowContext {
    aglow::Context object;
    AglowListing<AglowPassTime> passTimes{};
    AglowListing<AglowMemoryUse> memoryUse{};
};

struct AglowProbes {
    aglow::Probes object;
};

// Copies of a C++ object are the same object, so `probes` follows `object`.
struct AglowDdgi {
    aglow::Ddgi object;
    AglowProbes probes{object};
};

struct AglowPrt {
    aglow::Prt object;
    AglowProbes probes{object};
};

struct AglowBytes {
    std::vector<std::byte> object;
};

struct AglowPreparedMesh {
    aglow::PreparedMesh object;
};

struct AglowScene {
    aglow::Scene object;
};

struct AglowBakeIndex {
    aglow::BakeIndex object;
};

struct AglowBakedBlock {
    aglow::BakedBlock object;
};

struct AglowBake {
    aglow::Bake object;
};

struct AglowBaker {
    aglow::Baker object;
};

struct AglowBakeFile {
    aglow::BakeFile object;
};

struct AglowResolve {
    aglow::Resolve object;
};

struct AglowReflections {
    aglow::Reflections object;
};

struct AglowShadows {
    aglow::Shadows object;
};

struct AglowRayTracer {
    aglow::RayTracer object;
};

namespace aglow::c {

/// Turns the exception that is being handled into a code and a message, without allocating.
AglowErrorCode report(AglowError* error) noexcept;

/// Runs a body that throws or returns a Status.
template <typename Body>
AglowErrorCode call(AglowError* error, const Body& body) noexcept {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
            body();
        } else {
            orThrow(body());
        }
        return AGLOW_SUCCESS;
    } catch (...) {
        return report(error);
    }
}

template <typename T>
T valueOf(T value) {
    return value;
}

template <typename T>
T valueOf(Result<T> result) {
    return orThrow(std::move(result));
}

/// Runs a body that returns a value or a Result, and converts that into `output`.
template <typename C, typename Body>
AglowErrorCode give(C* output, const char* name, AglowError* error, const Body& body) noexcept {
    return call(error, [&] {
        if (output == nullptr) {
            refuse({name}, "is null");
        }
        if constexpr (Sized<C>) {
            write(CppOf<C>{}, output); // This refuses a wrong size before the body changes anything.
            write(valueOf(body()), output);
        } else {
            write(valueOf(body()), *output);
        }
    });
}

/// The same for a new object.
template <typename Object, typename Body>
AglowErrorCode create(Object** output, const char* name, AglowError* error, const Body& body) noexcept {
    return call(error, [&] {
        required(output, {name}) = nullptr;
        // This allocates before it runs the body, so a snapshot is not lost for want of memory.
        *output = new Object{valueOf(body())}; // NOLINT(bugprone-unhandled-exception-at-new): `call` handles it
    });
}

/// An argument that must not be null, as C++ takes it. See `toCpp` for how long the result lasts.
template <typename C>
decltype(auto) argument(C* pointer, Name name, Storage&& storage = {}) {
    if (pointer == nullptr) {
        refuse(name, "is null");
    }
    if constexpr (requires { pointer->object; }) {
        return (pointer->object);
    } else {
        return toCpp(pointer, name, std::move(storage));
    }
}

inline std::span<const std::byte> bytesOf(const void* data, size_t size, Name name) {
    return spanOf(static_cast<const std::byte*>(data), size, name);
}

} // namespace aglow::c

// A parameter as C++ takes it, under its own name in messages. The second takes values, and pointers that may be null.
#define REQUIRED(parameter) aglow::c::argument(parameter, {#parameter})
#define CONVERTED(parameter) aglow::c::toCpp(parameter, {#parameter})
