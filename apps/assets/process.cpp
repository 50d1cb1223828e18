#include "assets/process.h"

#include <fmt/format.h>

#include <array>
#include <csignal>
#include <mutex>
#include <span>
#include <stdexcept>

#include <uv.h> // Last, since on Windows it brings <windows.h> and its macros.

namespace aglow::assets {
namespace {

constexpr uv_file standardInput = 0;
constexpr uv_file standardError = 2;

int checked(int result, std::string_view what) {
    return result >= 0 ? result : throw std::runtime_error(fmt::format("cannot {}: {}", what, uv_strerror(result)));
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& changes) {
    std::vector<std::string> entries;
    uv_env_item_t* items = nullptr;
    int count = 0;
    checked(uv_os_environ(&items, &count), "read the environment");
    for (const uv_env_item_t& item : std::span(items, count)) {
        if (!changes.contains(item.name)) {
            entries.push_back(fmt::format("{}={}", item.name, item.value));
        }
    }
    uv_os_free_environ(items, count);
    for (const auto& [name, value] : changes) {
        if (!value.empty()) {
            entries.push_back(fmt::format("{}={}", name, value));
        }
    }
    return entries;
}

std::vector<char*> nullTerminated(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (size_t i = 0; i < texts.size(); ++i) {
        pointers[i] = texts[i].data();
    }
    return pointers;
}

// Where a child's stream goes: into a new file, or nowhere if the path is empty.
class Redirection {
public:
    explicit Redirection(const std::string& path) {
        if (!path.empty()) {
            constexpr int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC;
            uv_fs_t request{};
            const int file = uv_fs_open(nullptr, &request, path.c_str(), flags, 0666, nullptr);
            uv_fs_req_cleanup(&request);
            stream_ = {UV_INHERIT_FD, {.fd = checked(file, "write " + path)}};
        }
    }
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;
    ~Redirection() {
        if (uv_fs_t request{}; stream_.flags == UV_INHERIT_FD) {
            uv_fs_close(nullptr, &request, stream_.data.fd, nullptr);
            uv_fs_req_cleanup(&request);
        }
    }

    uv_stdio_container_t stream() const { return stream_; }

private:
    uv_stdio_container_t stream_{};
};

// The event loop of one child, and the handles on it.
class Child {
public:
    Child() {
        checked(uv_loop_init(&loop_), "wait for a program");
        loop_.data = this;
        uv_pipe_init(&loop_, &input_, 0);
        uv_timer_init(&loop_, &timer_);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        uv_walk(&loop_, closeHandle, nullptr);
        uv_run(&loop_, UV_RUN_DEFAULT);
        uv_loop_close(&loop_);
    }

    void start(Process& process) {
        const Redirection output(process.outputFile);
        const Redirection errors(process.errorFile);
        // NOLINTNEXTLINE(bugprone-suspicious-enum-usage): these are flags
        const auto readable = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE);
        std::array streams{uv_stdio_container_t{readable, {.stream = inputStream()}}, output.stream(), errors.stream()};
        std::vector<std::string> environment = environmentWith(process.environment);
        std::vector<char*> variables = nullTerminated(environment);
        std::vector<char*> arguments = nullTerminated(process.arguments);
        const uv_process_options_t options{.exit_cb = onExit,
                                           .file = process.arguments.at(0).c_str(),
                                           .args = arguments.data(),
                                           .env = variables.data(),
                                           .cwd = process.folder.empty() ? nullptr : process.folder.c_str(),
                                           .stdio_count = static_cast<int>(streams.size()),
                                           .stdio = streams.data()};
        checked(uv_spawn(&loop_, &process_, &options), "run " + process.arguments[0]);
    }

    ProcessEnd wait(std::string_view input, std::chrono::milliseconds timeLimit) {
        const uv_buf_t bytes = uv_buf_init(const_cast<char*>(input.data()), static_cast<unsigned>(input.size()));
        const auto onWritten = [](uv_write_t* write, int /*result*/) { closeHandle(write->handle); };
        if (input.empty() || uv_write(&write_, inputStream(), &bytes, 1, onWritten) != 0) {
            closeHandle(&input_);
        }
        if (timeLimit.count() != 0) {
            constexpr uint64_t repeatMilliseconds = 5000; // A program may answer the first interruption itself.
            uv_timer_start(&timer_, onTimeLimit, timeLimit.count(), repeatMilliseconds);
        }
        uv_run(&loop_, UV_RUN_DEFAULT);
        return end_;
    }

private:
    uv_stream_t* inputStream() { return reinterpret_cast<uv_stream_t*>(&input_); }

    template <typename Handle>
    static void closeHandle(Handle* handle, void* /*unused*/ = nullptr) {
        if (auto* const base = reinterpret_cast<uv_handle_t*>(handle); uv_is_closing(base) == 0) {
            uv_close(base, nullptr);
        }
    }

    static void onExit(uv_process_t* process, int64_t status, int signal) {
        static_cast<Child*>(process->loop->data)->end_.status = signal != 0 ? 128 + signal : status;
        uv_walk(process->loop, closeHandle, nullptr);
    }

    static void onTimeLimit(uv_timer_t* timer) {
        Child& child = *static_cast<Child*>(timer->loop->data);
        child.end_.timedOut = true;
        uv_process_kill(&child.process_, SIGINT);
    }

    uv_loop_t loop_{};
    uv_process_t process_{};
    uv_pipe_t input_{};
    uv_write_t write_{};
    uv_timer_t timer_{};
    ProcessEnd end_;
};

// Where the system has SIGPIPE, writing to a child that has ended would end this process too.
class SurviveBrokenPipes {
#ifdef SIGPIPE
public:
    SurviveBrokenPipes() {
        if (const std::lock_guard lock(mutex); users++ == 0) {
            before = std::signal(SIGPIPE, SIG_IGN);
        }
    }
    SurviveBrokenPipes(const SurviveBrokenPipes&) = delete;
    SurviveBrokenPipes& operator=(const SurviveBrokenPipes&) = delete;
    ~SurviveBrokenPipes() {
        if (const std::lock_guard lock(mutex); --users == 0) {
            (void)std::signal(SIGPIPE, before);
        }
    }

private:
    static inline std::mutex mutex;
    static inline int users = 0;
    static inline void (*before)(int) = nullptr;
#endif
};

} // namespace

ProcessEnd runProcess(Process process) {
    [[maybe_unused]] const SurviveBrokenPipes scope;
    Child child;
    child.start(process);
    return child.wait(process.input, process.timeLimit);
}

std::string pathOfThisProgram() {
    std::string path(size_t{1} << 15U, '\0');
    size_t size = path.size();
    checked(uv_exepath(path.data(), &size), "find this program's file");
    return path.substr(0, size);
}

std::chrono::seconds processorTime() {
    uv_rusage_t usage{};
    uv_getrusage(&usage);
    constexpr long microsecondsPerSecond = 1000000;
    return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
                                (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / microsecondsPerSecond);
}

std::string readStandardInput() {
    std::string bytes;
    std::vector<char> piece(size_t{1} << 16U);
    const uv_buf_t buffer = uv_buf_init(piece.data(), static_cast<unsigned>(piece.size()));
    while (true) {
        uv_fs_t request{};
        const int count = uv_fs_read(nullptr, &request, standardInput, &buffer, 1, -1, nullptr);
        uv_fs_req_cleanup(&request);
        if (count == 0 || count == UV_EOF) {
            return bytes;
        }
        bytes.append(piece.data(), checked(count, "read standard input"));
    }
}

bool isStandardErrorATerminal() {
    return uv_guess_handle(standardError) == UV_TTY;
}

} // namespace aglow::assets
