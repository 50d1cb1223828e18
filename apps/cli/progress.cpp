#include "cli/progress.h"

#include "assets/process.h"

#include <fmt/format.h>

#include <cstdio>

namespace aglow::app {

Progress::Progress(uint32_t total, const char* unit)
    : total_(total), unit_(unit), onTerminal_(assets::isStandardErrorATerminal()) {}

void Progress::restart(uint32_t total, std::string unit) {
    total_ = total;
    unit_ = std::move(unit);
    start_ = Clock::now();
}

void Progress::show(uint32_t done) {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (now - lastShown_ < (onTerminal_ ? 100ms : 10s)) {
        return;
    }
    lastShown_ = now;
    constexpr uint64_t width = 30;
    const double secondsLeft = std::chrono::duration<double>(now - start_).count() * (total_ - done) / done;
    const std::string words = fmt::format("{} {} of {}, {:.0f} s left", unit_, done, total_, secondsLeft);
    if (onTerminal_) {
        fmt::print(stderr, "\r[{:<{}}] {}\x1b[K", std::string(width * done / total_, '#'), width, words);
        drawn_ = true;
    } else {
        fmt::print(stderr, "{}\n", words);
    }
}

void Progress::clear() {
    if (drawn_) {
        (void)std::fputs("\r\x1b[K", stderr);
        drawn_ = false;
    }
}

} // namespace aglow::app
