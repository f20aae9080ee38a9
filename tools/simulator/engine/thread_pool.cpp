#include "simulator/engine/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <chrono>
#include <csignal>
#include <system_error>
#include <utility>

namespace warpwise::engine {

ThreadPool::~ThreadPool() {
    isClosing_ = true;
    round_++;
    round_.notify_all();
}

void ThreadPool::takeJob() {
    for (size_t index = untaken_; index != 0;) {
        if (!untaken_.compare_exchange_weak(index, index - 1)) continue;
        (*job_)(index);
        returned_++;
        return;
    }
}

void ThreadPool::serve() {
    sigset_t alarm; // which must interrupt the engine's own thread
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, nullptr);
    for (int seen = round_; !isClosing_; seen = round_) {
        takeJob();
        round_.wait(seen);
    }
}

// Linux often queues a thread behind the one that woke it, and moves it only when a short launch is over.
void ThreadPool::grow(size_t threads) {
    const int core = sched_getcpu();
    const size_t firstToPlace = std::exchange(ownCore_, core) == core ? threads_.size() : 0;
    if (firstToPlace >= threads) return;
    cpu_set_t others;
    const bool knowsCores = sched_getaffinity(0, sizeof others, &others) == 0;
    CPU_CLR(ownCore_, &others);
    try {
        for (size_t index = firstToPlace; index < std::max(threads, threads_.size()); index++) {
            if (index == threads_.size()) threads_.emplace_back([this] { serve(); });
            if (knowsCores) pthread_setaffinity_np(threads_[index].native_handle(), sizeof others, &others);
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads do as well
    }
}

void ThreadPool::run(size_t count, const std::function<void(size_t)>& job, const std::function<void()>& whileWaiting) {
    using namespace std::chrono_literals;
    grow(count - 1);
    job_ = &job;
    returned_ = 0;
    untaken_ = count - 1;
    round_++;
    round_.notify_all();
    job(0);
    const size_t taken = count - 1 - untaken_.exchange(0);
    for (const auto since = std::chrono::steady_clock::now(); returned_ < taken;) {
        whileWaiting();
        if (std::chrono::steady_clock::now() - since < 2ms) std::this_thread::yield();
        else std::this_thread::sleep_for(100us);
    }
}

} // namespace warpwise::engine
