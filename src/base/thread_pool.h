#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace aglow {

/// Stands in for a job system. It starts a thread when a task finds none idle, up to one fewer than there are cores.
/// Its destructor waits for the tasks that have begun, and drops the others.
class ThreadPool {
public:
    ThreadPool() = default;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    ~ThreadPool() {
        {
            const std::lock_guard lock(mutex_);
            isStopping_ = true;
        }
        changed_.notify_all();
        std::ranges::for_each(threads_, &std::thread::join);
    }

    void run(std::function<void()> task) {
        const std::lock_guard lock(mutex_);
        if (tasks_.size() >= idleCount_ && threads_.size() < maxThreads_) {
            threads_.emplace_back([this] { work(); });
        }
        tasks_.push_back(std::move(task));
        changed_.notify_one();
    }

private:
    void work() {
        std::unique_lock lock(mutex_);
        while (true) {
            ++idleCount_;
            changed_.wait(lock, [this] { return isStopping_ || !tasks_.empty(); });
            --idleCount_;
            if (isStopping_) {
                return;
            }
            std::function<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            std::exchange(task, {})();
            lock.lock();
        }
    }

    size_t maxThreads_ = std::max(std::thread::hardware_concurrency(), 2U) - 1;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> tasks_;
    std::vector<std::thread> threads_;
    size_t idleCount_ = 0;
    bool isStopping_ = false;
};

} // namespace aglow
