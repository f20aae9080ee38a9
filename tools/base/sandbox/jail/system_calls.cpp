// The system calls that a confined process may make. Any other fails as if the kernel lacked it, which the C library
// knows how to live with. So there are no sockets, no tracing, no links, and no change of a file's mode or owner.
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <sstream>

#include "base/sandbox/jail/restrictions.h"

namespace warpwise::jail {
namespace {

constexpr const char* forAll =
    "creat read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync getdents64 "
    "getcwd "
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat umask "
    "brk munmap mremap mprotect madvise "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause alarm restart_syscall "
    "futex set_tid_address set_robust_list rseq arch_prctl sched_yield sched_getaffinity getcpu "
    "poll ppoll select pselect6 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times "
    "getpid getppid gettid getuid geteuid getgid getegid getpgrp getrlimit getrusage uname sysinfo getrandom "
    "execve exit exit_group";

constexpr const char* forCompilers = "fork vfork wait4 waitid pipe pipe2 chdir fchdir mmap fallocate close_range "
                                     "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2";

/// What it takes to start a second jail, and to share memory with the program there.
constexpr const char* forMonitors = "wait4 socketpair memfd_create fallocate mmap chdir capset seccomp";

class Filter {
public:
    Filter() { insist(context_ != nullptr, "seccomp_init"); }

    void allow(const std::string& names, std::initializer_list<scmp_arg_cmp> conditions = {}) {
        std::istringstream words(names);
        for (std::string name; words >> name;) {
            const int call = seccomp_syscall_resolve_name(name.c_str());
            if (call < 0) continue; // This processor has no such call.
            check(seccomp_rule_add_array(context_.get(), SCMP_ACT_ALLOW, call, conditions.size(), conditions.begin()));
        }
    }

    void enforce() { check(seccomp_load(context_.get())); }

private:
    static void check(int status) {
        errno = -status;
        insist(status == 0, "The seccomp filter could not be made");
    }

    std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), seccomp_release};
};

scmp_arg_cmp masked(unsigned argument, std::uint64_t mask, std::uint64_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

/// For an int, whose register's upper half means nothing.
scmp_arg_cmp equals(unsigned argument, std::uint32_t value) {
    return masked(argument, UINT32_MAX, value);
}

/// Not nameless files, which no count of disk space would see. Not truncation without writing, which Landlock's
/// first versions overlook.
void allowOpening(Filter& filter, const char* call, unsigned flags) {
    constexpr std::uint64_t nameless = O_TMPFILE & ~O_DIRECTORY;
    filter.allow(call, {masked(flags, nameless | O_TRUNC, 0)});
    for (const int mode : {O_WRONLY, O_RDWR}) filter.allow(call, {masked(flags, nameless | O_ACCMODE, mode)});
}

/// Only to itself, and never SIGKILL or SIGTERM: a death by those is the machine's doing.
/// A monitor's filter holds for its program too, whose number only the second jail knows.
void allowSignals(Filter& filter, Role confined) {
    for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGINT}) {
        if (confined == Role::monitor) {
            filter.allow("kill", {equals(1, signal)});
            filter.allow("tgkill", {equals(2, signal)});
            continue;
        }
        filter.allow("kill", {equals(0, getpid()), equals(1, signal)});
        filter.allow("tgkill", {equals(0, getpid()), equals(2, signal)});
    }
}

} // namespace

void restrictSystemCalls(Role confined) {
    Filter filter;
    filter.allow(forAll);
    allowOpening(filter, "open", 1);
    allowOpening(filter, "openat", 2);
    allowSignals(filter, confined);
    for (const int request : {TCGETS, TIOCGWINSZ}) filter.allow("ioctl", {equals(1, request)});
    for (const int request : {PR_SET_NAME, PR_GET_NAME}) filter.allow("prctl", {equals(0, request)});
    for (const int request : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL}) {
        filter.allow("fcntl", {equals(1, request)});
    }
    filter.allow("prlimit64", {equals(0, 0)});

    constexpr std::uint64_t namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC;
    if (confined == Role::compiler) {
        filter.allow(forCompilers);
        filter.allow("clone", {masked(0, namespaces, 0)});
    } else if (confined == Role::monitor) {
        filter.allow(forMonitors);
        filter.allow("clone", {masked(0, namespaces, 0)});
        filter.allow("fcntl", {equals(1, F_ADD_SEALS)});
        for (const int request : {PR_SET_DUMPABLE, PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, PR_SET_SECCOMP})
            filter.allow("prctl", {equals(0, request)});
    } else {
        // Threads but no processes, so nothing can outlive it. Shared pages could hide from the count of its memory,
        // so it gets only those that its monitor counts.
        filter.allow("clone", {masked(0, namespaces | CLONE_THREAD, CLONE_THREAD)});
        filter.allow("mmap", {masked(3, MAP_SHARED, 0)});
        filter.allow("mmap", {masked(3, MAP_ANONYMOUS, 0), equals(4, sharedMemoryDescriptor)});
    }
    filter.enforce();
}

} // namespace warpwise::jail
