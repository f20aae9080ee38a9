// Hands the host's faults to the engine, which makes findings of them or lets a touch of guarded memory through.
#include "simulator/client/connection.h"

#include <sys/mman.h>
#include <csignal>
#include <utility>

namespace warpwise::client {
namespace {

#ifdef __x86_64__
constexpr bool canSingleStep = true;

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
constexpr bool canSingleStep = false;

bool isWrite(const ucontext_t&) {
    return false;
}
void setSingleStep(ucontext_t&, bool) {}
#endif

thread_local bool isStepping = false;

void onFault(int signal, siginfo_t* info, void* rawContext) {
    auto& context = *static_cast<ucontext_t*>(rawContext);
    if (signal == SIGTRAP && isStepping) {
        isStepping = false;
        setSingleStep(context, false);
        remote::closeGuard();
        return;
    }
    // A damaged stack can make the search for the line fault too.
    static thread_local bool isTracing = false;
    const protocol::HostTrace trace = std::exchange(isTracing, true) ? protocol::HostTrace() : captureTrace();
    isTracing = false;
    const protocol::HostFault fault{signal, reinterpret_cast<uint64_t>(info->si_addr), isWrite(context),
                                    doing() == Doing::copying, canSingleStep};
    remote::handleFault.from(trace, fault, &isStepping);
    setSingleStep(context, isStepping);
}

// During a call the engine has had the signal too, and knows better where the time went.
void onTimeUp(int) {
    if (doing() == Doing::hostCode) remote::reportTimeUp();
}

} // namespace

void installSignalHandlers() {
    // The handlers need a stack when the program's own has overflowed, and a large one for its callbacks.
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

} // namespace warpwise::client
