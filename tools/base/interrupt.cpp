#include "base/interrupt.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace warpwise {
namespace {

std::atomic<int> received = 0;

void remember(int signal) {
    received = signal;
}

} // namespace

void catchInterrupts() {
    // SIGPIPE is among them so that `make run | head` cleans up.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
        if (std::signal(signal, remember) == SIG_IGN) std::signal(signal, SIG_IGN); // As nohup asked.
    }
}

void throwIfInterrupted() {
    if (received != 0) throw Interrupted{received};
}

void dieOf(const Interrupted& interruption) {
    std::signal(interruption.signal, SIG_DFL);
    std::raise(interruption.signal);
    std::_Exit(128 + interruption.signal);
}

} // namespace warpwise
