#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace aglow::renderer {

/// Decides which of the library's offers to submit are taken. Windows resets a GPU whose submission takes 2 s, but each
/// submission that we wait for leaves the GPU idle. So the first offer is taken, and its time tells how many may pass.
class SubmissionPacer {
public:
    using Seconds = std::chrono::duration<double>;

    void beginFrame() { slices_ = 0; }

    /// Counts a slice of work, and returns whether the commands must be submitted now.
    bool addSlice() { return ++slices_ >= slicesPerSubmission_; }

    /// Takes the time that this submission needed.
    void finished(Seconds time) {
        const double factor = std::min(target / std::max(time, Seconds(1e-6)), maxGrowth);
        slicesPerSubmission_ = std::max(1U, static_cast<uint32_t>(factor * slices_));
        slices_ = 0;
    }

private:
    static constexpr Seconds target{0.25};
    static constexpr double maxGrowth = 4; // Slices differ, so one that was quick is not trusted too far.

    uint32_t slices_ = 0;
    uint32_t slicesPerSubmission_ = 1;
};

} // namespace aglow::renderer
