// Converts values between the C API and the C++ one. What the application got wrong is thrown as a Failure.
#pragma once

#include "base/failure.h"
#include "c/fields.h"

#include <algorithm>
#include <cstring>
#include <string>

namespace aglow::c {

[[noreturn]] void refuse(Name name, const std::string& reason, ErrorCode code = ErrorCode::InvalidArgument);

/// Copies as much of a text as fits with a final zero, without splitting a UTF-8 sequence.
void copyText(std::string_view text, std::span<char> buffer) noexcept;

template <typename T>
T& required(T* pointer, Name name) {
    if (pointer == nullptr) {
        refuse(name, "is null");
    }
    return *pointer;
}

template <typename T>
std::span<const T> spanOf(const T* data, size_t count, Name name) {
    if (data == nullptr && count != 0) {
        refuse(name, "is null, but its count is " + std::to_string(count));
    }
    return {data, count};
}

/// Refuses the size that the application gave a struct, if this library cannot know such a struct.
void checkSize(const char* type, uint32_t size, size_t librarySize);

/// Whether a struct of `size` bytes has a field. It refuses a size that ends within the field.
bool hasField(Name field, size_t offset, size_t end, uint32_t size);

/// A struct of this version, with the bytes of the application's and then zeros. The application's may be shorter, so
/// it is never touched but through `memcpy`.
template <Sized C>
C widened(const C* given) {
    C whole{};
    std::memcpy(&whole, given, sizeof(whole.structSize));
    checkSize(Counterpart<C>::typeName, whole.structSize, sizeof(C));
    std::memcpy(&whole, given, whole.structSize);
    return whole;
}

/// Calls `visit(name, inC, inCpp)` for each field that the C struct has.
template <typename C, typename Cpp, typename Visit>
void eachField(C& inC, Cpp& inCpp, const Visit& visit) {
    const auto visitPresent = [&](Name name, [[maybe_unused]] size_t offset, [[maybe_unused]] size_t end, auto& c,
                                  auto& cpp) {
        if constexpr (Sized<C>) {
            if (!hasField(name, offset, end, inC.structSize)) {
                return;
            }
        }
        visit(name, c, cpp);
    };
    Counterpart<std::remove_const_t<C>>::each(inC, inCpp, visitPresent);
}

/// Holds what a converted value points to.
struct Storage {
    std::vector<ShadowCascade> cascades;
};

void read(const AglowAllocator& from, Allocator& to, Name name, Storage& storage);
void read(const AglowLogCallback& from, decltype(ContextOptions::log)& to, Name name, Storage& storage);
void read(const AglowRunTaskCallback& from, decltype(ContextOptions::runTask)& to, Name name, Storage& storage);
void read(const AglowOfferSubmitCallback& from, decltype(ContextOptions::offerSubmit)& to, Name name, Storage& storage);
void read(const AglowShadowCascadeSpan& from, std::span<const ShadowCascade>& to, Name name, Storage& storage);

/// From C to C++. `to` holds the default, which stays wherever `from` has no such field or a null pointer.
template <typename C, typename Cpp>
void read(const C& from, Cpp& to, Name name, Storage& storage) {
    const auto readField = [&](Name field, const auto& c, auto& cpp) { read(c, cpp, field, storage); };
    if constexpr (std::is_same_v<C, Cpp>) {
        to = from;
    } else if constexpr (std::is_enum_v<C>) {
        int32_t number = 0; // C may store any number, even one that is outside the enum's range in C++.
        std::memcpy(&number, &from, sizeof(number));
        const std::optional<Cpp> value = Counterpart<C>::toCpp(number);
        if (!value) {
            refuse(name, "is " + std::to_string(number) + ", which is no " + Counterpart<C>::typeName);
        }
        to = *value;
    } else if constexpr (std::is_array_v<C>) {
        to = std::to_array(from);
    } else if constexpr (std::is_pointer_v<C>) {
        if (from == nullptr) {
            return;
        }
        if constexpr (requires { to.emplace(); }) {
            read(from, to.emplace(), name, storage);
        } else if constexpr (Sized<std::remove_pointer_t<C>>) {
            const auto whole = widened(from);
            eachField(whole, to, readField);
        } else {
            read(*from, to, name, storage);
        }
    } else if constexpr (requires { from.hasValue; }) {
        to.reset();
        if (from.hasValue) {
            read(from.value, to.emplace(), name, storage);
        }
    } else if constexpr (requires { to.begin(); }) {
        const auto elements = spanOf(from.data, from.count, name);
        to = Cpp(elements.begin(), elements.end());
    } else {
        static_assert(!Sized<C>, "a struct that may grow must be held by pointer");
        eachField(from, to, readField);
        if constexpr (std::is_same_v<C, AglowAttribute>) {
            to.stride = from.stride != 0 ? from.stride : Cpp().stride;
        }
    }
}

/// From C++ to C. A std::string_view must be followed by a zero, and outlive `to`.
template <typename Cpp, typename C>
void write(const Cpp& from, C& to) {
    const auto writeField = [](Name /*field*/, auto& c, const auto& cpp) { write(cpp, c); };
    if constexpr (std::is_same_v<C, Cpp>) {
        to = from;
    } else if constexpr (std::is_enum_v<C>) {
        to = Counterpart<C>::toC(from);
    } else if constexpr (std::is_array_v<C>) {
        std::ranges::copy(from, to);
    } else if constexpr (std::is_same_v<Cpp, std::string_view>) {
        to = from.data();
    } else if constexpr (std::is_pointer_v<C>) {
        // A pointer to const is an input. It stays null, which stands for the default.
        if constexpr (!std::is_const_v<std::remove_pointer_t<C>>) {
            if (to != nullptr) {
                auto whole = widened(to);
                eachField(whole, from, writeField);
                std::memcpy(to, &whole, whole.structSize);
            }
        }
    } else if constexpr (requires { to.hasValue; }) {
        to = {from.has_value(), {}};
        if (from) {
            write(*from, to.value);
        }
    } else if constexpr (requires { typename CppOf<C>; }) {
        eachField(to, from, writeField);
    } else {
        to = {}; // Spans and callbacks are inputs too, and empty by default.
    }
}

template <typename C, typename Cpp>
C toC(const Cpp& value) {
    C result{};
    if constexpr (Sized<C>) {
        result.structSize = sizeof(C);
    }
    write(value, result);
    return result;
}

/// An argument, or the default for a null pointer. The result may point into `storage`, which by default lasts until
/// the end of the caller's full expression: pass it straight on.
template <typename C>
auto toCpp(const C& argument, Name name, Storage&& storage = {}) {
    CppOf<std::remove_const_t<std::remove_pointer_t<C>>> result{};
    read(argument, result, name, storage);
    return result;
}

} // namespace aglow::c
