// A copy of this process, which does some work in its own memory and leaves a message. The program never sees it: it
// sends no SIGCHLD, wait() passes it over, and it ends when its parent does.
#pragma once

#include <sys/types.h>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>

namespace warpwise::engine {

class Worker {
public:
    // Returns in both processes, like fork. Only for a process with one thread.
    explicit Worker(size_t messageCapacity);
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    bool isThisProcess() const { return process_ == 0; }

    // In the worker, which ends as having failed if the message has no more room. Each part starts on a whole word.
    void write(const void* bytes, size_t size);
    template <class T>
    void write(const T& value) {
        write(&value, sizeof value);
    }
    [[noreturn]] static void leave(bool succeeded);

    // In the parent. Empty while it runs.
    std::optional<bool> hasSucceeded();
    const std::byte* read(size_t size);
    template <class T>
    T read() {
        T value;
        std::memcpy(&value, read(sizeof value), sizeof value);
        return value;
    }

private:
    std::span<std::byte> message_;
    size_t position_ = 0;
    pid_t process_ = -1;
    std::optional<bool> succeeded_;
};

struct ProcessSize {
    long threads = 0;
    size_t residentBytes = 0;

    // No threads, if Linux does not say.
    static ProcessSize now();
};

} // namespace warpwise::engine
