#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace aglow::app {

/// A progress bar on standard error. If that is not a terminal, it prints a line every ten seconds instead.
class Progress {
public:
    explicit Progress(uint32_t total, const char* unit = "frame");
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear(); }

    /// Begins the next stage of a job whose length is not known beforehand.
    void restart(uint32_t total, std::string unit);
    void show(uint32_t done);
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    uint32_t total_;
    std::string unit_;
    bool onTerminal_;
    bool drawn_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point lastShown_ = start_;
};

} // namespace aglow::app
