#pragma once

#include <aglow/export.h>

#include <optional>
#include <string>
#include <utility>
#include <variant>

// Xlib defines Status as a macro. Every header that names ours sets that aside, and gives it back at its end.
#pragma push_macro("Status")
#undef Status

namespace aglow {

enum class ErrorCode {
    InvalidArgument,
    StaleHandle,   ///< The handle was removed, or never valid.
    LimitExceeded, ///< A limit of Aglow, of the options or of the device.
    Unsupported,
    OutOfMemory,
    DeviceLost,
    Internal,
    BadFile, ///< It cannot be read, or is cut, damaged or of another kind.
};

struct Error {
    ErrorCode code = ErrorCode::Internal;
    std::string message; ///< One line that names the cause.
};

/// A value, or the error that prevented it. Test it before you use either.
template <typename T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::move(value)) {}
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }
    T& operator*() { return *std::get_if<T>(&state_); }
    const T& operator*() const { return *std::get_if<T>(&state_); }
    T* operator->() { return std::get_if<T>(&state_); }
    const T* operator->() const { return std::get_if<T>(&state_); }
    const Error& error() const { return *std::get_if<Error>(&state_); }

private:
    std::variant<T, Error> state_;
};

/// Success, or an error. Where Xlib has taken the name, write `auto`.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }
    const Error& error() const { return *error_; }

private:
    std::optional<Error> error_;
};

} // namespace aglow

#pragma pop_macro("Status")
