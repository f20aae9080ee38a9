// Threads that outlast a launch. Starting one costs as much as a short launch's share of the work.
#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace warpwise::engine {

// For a lock that is held for less time than a sleeping thread takes to wake.
class SpinLock {
public:
    void lock() {
        while (isHeld_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
    }
    void unlock() { isHeld_.clear(std::memory_order_release); }

private:
    std::atomic_flag isHeld_;
};

class ThreadPool {
public:
    ThreadPool() = default;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    // Calls job(0) on this thread, and job(1) to job(count - 1) on whichever others come in time. So each job must
    // take its work from a common store. `whileWaiting` is called until those that came have returned.
    void run(size_t count, const std::function<void(size_t)>& job, const std::function<void()>& whileWaiting);

private:
    void grow(size_t threads);
    void serve();
    void takeJob();

    const std::function<void(size_t)>* job_ = nullptr;
    std::atomic<size_t> untaken_ = 0;
    std::atomic<size_t> returned_ = 0;
    std::atomic<int> round_ = 0; // what the threads sleep on
    std::atomic<bool> isClosing_ = false;
    int ownCore_ = -1; // which the threads keep off
    std::vector<std::jthread> threads_;
};

} // namespace warpwise::engine
