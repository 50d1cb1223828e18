// Trying a library on a file in a process of its own, where a crash costs nothing.
#pragma once

#include <chrono>
#include <span>
#include <string_view>

namespace aglow::assets {

/// An action that this program can try in a second run of itself. Define each at namespace scope, so that the second
/// run knows it too.
class Trial {
public:
    using Action = void (*)(std::string_view bytes);

    Trial(std::string_view name, Action action) noexcept;
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

    /// Whether the action crashes on these bytes, or is still running after `limit` of CPU time. An exception does not
    /// count as a crash. False if no second run can be started.
    bool crashesOrSpins(std::string_view bytes, std::chrono::seconds limit) const;

    /// `main` calls this first, with its arguments. In a second run it tries the action, and never returns. A program
    /// that does not call it starts no second runs.
    static void serve(std::span<char* const> arguments);

private:
    std::string_view name_;
    Action action_;
    const Trial* previous_;
};

} // namespace aglow::assets
