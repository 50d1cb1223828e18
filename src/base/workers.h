#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace aglow {

/// The threads that work may be handed to: those of the application's job system, or else new ones.
struct Workers {
    std::function<void(std::function<void()>)> runTask{};
    size_t maxThreads = SIZE_MAX; ///< Of one `forEach`, counting the caller's.

    static Workers none() { return {.maxThreads = 1}; }

    /// Starts `task` in the background. It may outlive its caller, so it must own all that it uses. Without a job
    /// system, destroying the future waits for it.
    template <typename Task>
    std::future<std::invoke_result_t<Task>> start(Task task) const {
        if (!runTask) {
            return std::async(std::launch::async, std::move(task));
        }
        const auto shared = std::make_shared<std::packaged_task<std::invoke_result_t<Task>()>>(std::move(task));
        std::future<std::invoke_result_t<Task>> result = shared->get_future();
        runTask([shared] { (*shared)(); });
        return result;
    }

    /// Calls `body(i)` for each i below `count`, and returns when all have ended. The caller takes part, and waits
    /// only for calls that have begun, so a busy job system cannot stall it.
    void forEach(size_t count, const std::function<void(size_t)>& body) const {
        const auto loop = std::make_shared<Loop>();
        loop->count = count;
        loop->body = &body;
        std::vector<std::future<void>> helpers;
        const size_t threads =
            count > 1 ? std::min<size_t>({count, maxThreads, std::thread::hardware_concurrency()}) : 1;
        helpers.reserve(threads);
        try {
            while (helpers.size() + 1 < threads) {
                helpers.push_back(start([loop] { loop->work(); }));
            }
        } catch (const std::exception&) { // Then fewer threads do the same work.
        }
        loop->work();
        loop->wait();
    }

private:
    struct Loop {
        size_t count = 0;
        const std::function<void(size_t)>* body = nullptr; // It is gone once all calls have ended.
        std::atomic<size_t> next = 0;
        std::mutex mutex;
        std::condition_variable progress;
        size_t ended = 0;
        std::exception_ptr failure;

        void work() {
            size_t done = 0;
            std::exception_ptr thrown;
            for (size_t i = next++; i < count; i = next++, ++done) {
                try {
                    (*body)(i);
                } catch (...) {
                    thrown = std::current_exception();
                }
            }
            const std::lock_guard lock(mutex);
            ended += done;
            failure = thrown ? thrown : failure;
            progress.notify_all();
        }

        void wait() {
            std::unique_lock lock(mutex);
            progress.wait(lock, [this] { return ended == count; });
            if (failure) {
                std::rethrow_exception(failure);
            }
        }
    };
};

template <typename T>
bool isReady(const std::future<T>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

} // namespace aglow
