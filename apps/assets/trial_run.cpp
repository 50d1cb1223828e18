#include "assets/trial_run.h"

#include "assets/process.h"

#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <utility>

namespace aglow::assets {
namespace {

using namespace std::chrono_literals;

// A second run's arguments are this, the trial's name, and its limit in seconds. The bytes are its standard input.
constexpr const char* trialFlag = "--internal-trial";

// An action that waits for ever uses no CPU time. It is stopped by the clock, late enough for a busy machine.
constexpr int clockTimePerCpuTime = 20;

constinit const Trial* lastTrial = nullptr;
constinit bool isServed = false;

// Ending here leaves no core dump, and opens no dialogue about a crash.
extern "C" void failTrial(int /*signal*/) {
    std::_Exit(EXIT_FAILURE);
}

[[noreturn]] void tryAndExit(Trial::Action action, std::chrono::seconds limit) {
    for (const int number : {SIGABRT, SIGFPE, SIGILL, SIGSEGV}) {
        (void)std::signal(number, failTrial);
    }
    try {
        std::thread([limit] {
            while (processorTime() < limit) {
                std::this_thread::sleep_for(100ms);
            }
            std::_Exit(EXIT_FAILURE);
        }).detach();
        action(readStandardInput());
    } catch (...) { // The first run will meet the same exception.
    }
    std::_Exit(EXIT_SUCCESS);
}

} // namespace

Trial::Trial(std::string_view name, Action action) noexcept
    : name_(name), action_(action), previous_(std::exchange(lastTrial, this)) {}

bool Trial::crashesOrSpins(std::string_view bytes, std::chrono::seconds limit) const {
    try {
        return isServed && runProcess({.arguments = {pathOfThisProgram(), trialFlag, std::string(name_),
                                                     std::to_string(limit.count())},
                                       .input = bytes,
                                       .timeLimit = clockTimePerCpuTime * limit})
                                   .status != EXIT_SUCCESS;
    } catch (const std::runtime_error&) { // A valid file must still open, as when the program's file has been replaced.
        return false;
    }
}

void Trial::serve(std::span<char* const> arguments) {
    isServed = true;
    if (arguments.size() == 4 && arguments[1] == std::string_view(trialFlag)) {
        for (const Trial* trial = lastTrial; trial != nullptr; trial = trial->previous_) {
            if (trial->name_ == arguments[2]) {
                tryAndExit(trial->action_, std::chrono::seconds(std::strtoll(arguments[3], nullptr, 10)));
            }
        }
    }
}

} // namespace aglow::assets
