// warpwise-jail: gives up its user, its files and most system calls, and then becomes the program that it was given.
// It runs alone or inside bubblewrap; protocol.h has its options.
#include <grp.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <map>

#include "base/sandbox/jail/protocol.h"
#include "base/sandbox/jail/restrictions.h"

namespace warpwise::jail {
namespace {

using Options = std::map<std::string, std::vector<std::string>>;

void lower(decltype(RLIMIT_AS) resource, rlim_t wanted) {
    rlimit limit{};
    insist(getrlimit(resource, &limit) == 0, "getrlimit");
    limit.rlim_cur = limit.rlim_max = std::min(wanted, limit.rlim_max);
    insist(setrlimit(resource, &limit) == 0, "setrlimit");
}

/// The grader measures five times a second. These hold in between, and are too wide to decide a verdict.
void setBackstops(Role confined) {
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    if (confined != Role::monitor) lower(RLIMIT_NOFILE, 256);
    lower(RLIMIT_AS, rlim_t{64} << 30);
    if (confined != Role::compiler) lower(RLIMIT_NPROC, 4096);
}

void giveUpPrivileges(Options& options) {
    if (options.contains(user)) {
        insist(setgroups(0, nullptr) == 0 && setgid(std::stoul(options[group].at(0))) == 0 &&
                   setuid(std::stoul(options[user].at(0))) == 0,
               "Could not become another user");
    }
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    insist(syscall(SYS_capset, &header, none.data()) == 0, "capset");
    insist(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
    prctl(PR_SET_PDEATHSIG, SIGKILL); // A change of user clears it.
}

void confineAndStart(char** arguments) {
    Options options;
    for (; arguments[0] != nullptr && arguments[1] != nullptr && arguments[0] != std::string("--"); arguments += 2) {
        options[arguments[0]].emplace_back(arguments[1]);
    }
    errno = EINVAL;
    insist(arguments[0] != nullptr && arguments[1] != nullptr, "No program was named");
    char** program = arguments + 1;
    Role confined = Role::program;
    for (const Role other : {Role::compiler, Role::monitor}) {
        if (options[role].at(0) == nameOf(other)) confined = other;
    }

    setBackstops(confined);
    giveUpPrivileges(options);
    insist(chdir(options[folder].at(0).c_str()) == 0, "Could not enter " + options[folder][0]);
    if (options.contains(read) || options.contains(write)) restrictFiles(options[read], options[write]);
    insist(program[0][0] != '/' || access(program[0], X_OK) == 0, std::string("Could not start ") + program[0]);
    restrictSystemCalls(confined);

    insist(confined == Role::monitor || ::write(STDOUT_FILENO, ready.data(), ready.size()) == std::ssize(ready),
           "write");
    execvp(program[0], program);
    insist(false, std::string("cannot execute ") + program[0]);
}

} // namespace
} // namespace warpwise::jail

int main(int /*argc*/, char** argv) {
    try {
        warpwise::jail::confineAndStart(argv + 1);
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "warpwise-jail: %s\n", problem.what());
    }
    return 127;
}
