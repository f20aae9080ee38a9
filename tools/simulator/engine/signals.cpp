// Turns the host's faults into findings. These handlers allocate and lock, which signal handlers should not; but a
// fault in the user's code interrupts neither, and otherwise the grader's time limit ends the process.
#include "simulator/checkers/wording.h"
#include "simulator/engine/runtime.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <csignal>

namespace warpwise::engine {
namespace {

using checkers::Finding;
using checkers::Kind;
using machine::Region;

#ifdef __x86_64__
bool isWrite(const ucontext_t& context) {
    return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0;
}

void setSingleStep(ucontext_t& context, bool on) {
    constexpr greg_t trapFlag = 0x100;
    greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
    flags = on ? flags | trapFlag : flags & ~trapFlag;
}
#else
// Elsewhere an opened page stays open until the next call, and only reads are judged.
bool isWrite(const ucontext_t&) {
    return false;
}
void setSingleStep(ucontext_t&, bool) {}
#endif

thread_local bool isStepping = false;

// Each step costs two signals, so a program that keeps touching a guarded page is in the end left to it.
void letThrough(Runtime& runtime, uintptr_t address, ucontext_t& context) {
    constexpr unsigned mostSteps = 20'000;
    static unsigned steps = 0;
    runtime.guard.open(address);
    isStepping = ++steps < mostSteps;
    setSingleStep(context, isStepping);
}

Finding wordTouch(Runtime& runtime, const Region& region, uint64_t address, bool writes) {
    const machine::SourceMap& sources = runtime.device.sources;
    const std::string name = checkers::hostName(sources, region);
    const char* verb = writes ? "wrote to" : "read";
    if (!region.isOnHost()) {
        return {Kind::devicePointerOnHost,
                "device pointer on the host",
                fmt::format("The host {} {}, which is in the device's memory.", verb, name),
                "The host can hold such a pointer and pass it on, but not follow it. Which cudaMemcpy would move the "
                "data across?",
                {runtime.here()}};
    }
    if (region.released) {
        const machine::LocationId freed = machine::resolve(region.releasedAt);
        return {Kind::useAfterFree,
                "use after free",
                fmt::format("The host {} {}, which was released on {}.", verb, name, checkers::lineOf(sources, freed)),
                "What is the last use of this memory?",
                {runtime.here(), freed}};
    }
    return {Kind::crash,
            "crash",
            fmt::format("The host {} byte {} of {}, which has {}.", verb, static_cast<int64_t>(address - region.base),
                        name, checkers::counted(region.size, "byte")),
            "Does the allocation count bytes, and does the index stay below the number of elements?",
            {runtime.here()}};
}

Finding wordCrash(Runtime& runtime, int signal, uint64_t address) {
    constexpr uint64_t nearNull = 1 << 16;
    Finding finding{Kind::crash, "crash", {}, {}, {runtime.here()}};
    if (runtime.doing == Runtime::Doing::copy) {
        finding = {Kind::badCopy, "bad copy", "This copy ran into host memory that the program may not touch.",
                   "Is the host's pointer set, and is its array as large as the copy?", finding.locations};
    } else if (signal == SIGABRT) {
        finding.message =
            "The host's code aborted: an assert failed, an exception went uncaught, or the heap was damaged.";
        finding.advice = "What did it print on standard error?";
    } else if (signal == SIGFPE) {
        finding.message = "The host's code divided an integer by zero.";
        finding.advice = "When can the divisor be 0?";
    } else if (signal == SIGSEGV || signal == SIGBUS) {
        finding.message = address < nearNull ? "The host's code followed a null or unset pointer."
                                             : "The host's code touched memory that is not its own.";
        finding.advice = "Is every pointer here set, and every index in range? A very large local array also does "
                         "this: it overflows the stack.";
    } else {
        finding.message = "The host's code reached a place that the compiler thought unreachable.";
        finding.advice = "Does a function end without returning its value?";
    }
    return finding;
}

void onFault(int signal, siginfo_t* info, void* rawContext) {
    Runtime& runtime = Runtime::instance();
    const std::lock_guard lock(runtime.mutex);
    auto& context = *static_cast<ucontext_t*>(rawContext);
    const auto address = reinterpret_cast<uint64_t>(info->si_addr);
    if (signal == SIGTRAP && isStepping) {
        isStepping = false;
        setSingleStep(context, false);
        runtime.guard.reclose();
        return;
    }
    Region* region =
        signal == SIGSEGV && machine::address::isGlobal(address) ? runtime.device.memory.nearest(address) : nullptr;
    if (region != nullptr && region->isOnHost() && !region->released && info->si_code == SEGV_ACCERR) {
        const uint64_t offset = address - region->base;
        if (!runtime.guard.judge(*region, {offset, offset + 1}, isWrite(context)))
            letThrough(runtime, address, context);
        return;
    }
    static bool isReporting = false; // a damaged heap can make the report itself fault
    if (isReporting) std::signal(signal, SIG_DFL), std::raise(signal);
    isReporting = true;
    if (runtime.doing == Runtime::Doing::kernel && signal != SIGABRT)
        runtime.stopForOwnFault(fmt::format("signal {} while simulating a kernel", signal));
    if (region != nullptr) runtime.stopProgram(wordTouch(runtime, *region, address, isWrite(context)));
    runtime.stopProgram(wordCrash(runtime, signal, address));
}

void onTimeUp(int) {
    Runtime& runtime = Runtime::instance();
    runtime.timeIsUp = true;
    if (runtime.doing == Runtime::Doing::kernel) return; // it stops at its next heartbeat, and knows its loop
    const std::lock_guard lock(runtime.mutex);
    runtime.stopProgram({Kind::hang,
                         "out of time",
                         "Time ran out while the host's code was here.",
                         "What makes this loop or wait end? If the program is only long, TIMEOUT= allows more seconds.",
                         {runtime.here()}});
}

} // namespace

void installSignalHandlers() {
    // The handlers need a stack when the program's own has overflowed, and a large one to run kernels on.
    constexpr size_t stackBytes = size_t{16} << 20;
    stack_t stack{};
    stack.ss_sp = mmap(nullptr, stackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    stack.ss_size = stackBytes;
    if (stack.ss_sp != MAP_FAILED) sigaltstack(&stack, nullptr);

    struct sigaction action {};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) sigaction(signal, &action, nullptr);
    std::signal(SIGALRM, onTimeUp);
}

} // namespace warpwise::engine
