// Child processes and standard streams, through libuv, which has them on every system.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace aglow::assets {

/// A program to run. No shell is involved, and all text is UTF-8.
struct Process {
    std::vector<std::string> arguments;             ///< The first names the program.
    std::string folder;                             ///< Where it runs, if not in the current folder.
    std::map<std::string, std::string> environment; ///< Changes to ours. An empty value removes its variable.
    std::string_view input;                         ///< What it reads from standard input, up to 4 GiB.
    std::string outputFile;                         ///< Without a file, standard output is discarded.
    std::string errorFile;                          ///< The same for standard error.
    std::chrono::milliseconds timeLimit{0};         ///< If not zero, it is then interrupted, as by Ctrl+C.
};

struct ProcessEnd {
    int64_t status = 0; ///< If a signal ended it, 128 plus that signal's number.
    bool timedOut = false;
};

/// Waits for its end. Throws std::runtime_error if it cannot be started.
ProcessEnd runProcess(Process process);

std::string pathOfThisProgram();

/// The time for which all threads of this process have run.
std::chrono::seconds processorTime();

/// All that is left of it, with no translation of line ends.
std::string readStandardInput();

bool isStandardErrorATerminal();

} // namespace aglow::assets
