#include "simulator/engine/worker.h"

#include "simulator/machine/memory.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <string>
#include <utility>

namespace warpwise::engine {
namespace {

size_t padded(size_t size) {
    return machine::roundUp(size, sizeof(uint64_t));
}

} // namespace

Worker::Worker(size_t messageCapacity) {
    void* start =
        mmap(nullptr, messageCapacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) {
        message_ = {static_cast<std::byte*>(start), messageCapacity};
        // The signal handlers write to the log, which is the parent's alone.
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, &before);
        const pid_t parent = getpid();
        process_ = static_cast<pid_t>(syscall(SYS_clone, 0, 0, 0, 0, 0)); // fork, with no signal at its end
        if (!isThisProcess()) sigprocmask(SIG_SETMASK, &before, nullptr);
        else if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) leave(false);
    }
    if (process_ < 0) succeeded_ = false;
}

Worker::~Worker() {
    if (!succeeded_) {
        kill(process_, SIGKILL);
        while (waitpid(process_, nullptr, __WCLONE) < 0 && errno == EINTR) continue;
    }
    if (!message_.empty()) munmap(message_.data(), message_.size());
}

void Worker::write(const void* bytes, size_t size) {
    if (padded(size) > message_.size() - position_) leave(false);
    std::memcpy(message_.data() + position_, bytes, size);
    position_ += padded(size);
}

void Worker::leave(bool succeeded) {
    _exit(succeeded ? 0 : 1); // the program's buffered output and exit handlers are the parent's
}

std::optional<bool> Worker::hasSucceeded() {
    if (succeeded_) return succeeded_;
    int status = 0;
    const pid_t ended = waitpid(process_, &status, __WCLONE | WNOHANG);
    if (ended != 0) succeeded_ = ended == process_ && WIFEXITED(status) && WEXITSTATUS(status) == 0;
    return succeeded_;
}

const std::byte* Worker::read(size_t size) {
    return message_.data() + std::exchange(position_, position_ + padded(size));
}

ProcessSize ProcessSize::now() {
    ProcessSize size;
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        const auto number = [&] { return std::stol(line.substr(line.find(':') + 1)); };
        if (line.starts_with("Threads:")) size.threads = number();
        if (line.starts_with("VmRSS:")) size.residentBytes = static_cast<size_t>(number()) * 1024;
    }
    return size;
}

} // namespace warpwise::engine
