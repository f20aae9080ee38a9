#include "base/supervisor.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <system_error>

#include "base/system_calls.h"

namespace warpwise {
namespace {

/// The one message from the forked side: why the program did not start, or how it ended.
struct News {
    int startError = 0;
    int status = SIGKILL;
};

constexpr int newsDescriptor = 3;

std::vector<std::string> environmentOf(const Command& command) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr && !command.isConfined; ++entry) {
        const std::string name(*entry, std::strcspn(*entry, "="));
        if (!name.starts_with("WARPWISE_") && !command.environment.contains(name)) entries.emplace_back(*entry);
    }
    for (const auto& [name, value] : command.environment) {
        if (value) entries.push_back(name + "=" + *value);
    }
    return entries;
}

std::vector<char*> pointersTo(const std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = const_cast<char*>(texts[i].c_str());
    return pointers;
}

// From here to supervise(), code runs between fork and exec in a copy of a threaded process, and may not allocate.

[[noreturn]] void failToStart(int descriptor) {
    const News news{.startError = errno};
    _exit(write(descriptor, &news, sizeof news) < 0 ? 126 : 127);
}

/// Leaves these open as 0 to 4, and nothing else: another thread's pipe would never reach its end.
void keepOnly(std::array<int, 5> descriptors) {
    for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, logDescriptor + 1);
    for (int target = 0; target <= logDescriptor; ++target) dup2(descriptors[target], target);
    fcntl(newsDescriptor, F_SETFD, FD_CLOEXEC);
    if (syscall(system_call::closeRange, logDescriptor + 1, ~0U, 0) != 0) {
        for (int descriptor = logDescriptor + 1; descriptor < 4096; ++descriptor) close(descriptor);
    }
}

[[noreturn]] void becomeProgram(const Command& command, char** arguments, char** environment) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit noCore{0, 0};
    rlimit fileSize{};
    getrlimit(RLIMIT_FSIZE, &fileSize);
    fileSize.rlim_cur = std::min<rlim_t>(command.limits.fileBytes, fileSize.rlim_max);
    if (!command.onLog) {
        fileSize.rlim_max = fileSize.rlim_cur;
        close(logDescriptor);
    }
    setrlimit(RLIMIT_CORE, &noCore);
    setrlimit(RLIMIT_FSIZE, &fileSize);

    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);

    if (!command.lentFolder.empty()) dup2(open(command.lentFolder.c_str(), O_PATH | O_CLOEXEC), folderDescriptor);
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0) execvpe(arguments[0], arguments, environment);
    failToStart(newsDescriptor);
}

[[noreturn]] void supervise(const Command& command, char** arguments, char** environment) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    std::signal(SIGCHLD, SIG_DFL);
    // In a session of its own, the program can read our terminal, yet Ctrl-C reaches only the grader.
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    const auto program = static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)); // fork() would take locks.
    if (program < 0) failToStart(newsDescriptor);
    if (program == 0) becomeProgram(command, arguments, environment);

    for (bool running = true;;) {
        const int signal = sigwaitinfo(&all, nullptr);
        if (running && signal == SIGALRM) kill(program, SIGALRM);
        if (running && signal == SIGTERM) kill(-program, SIGKILL);

        News news;
        pid_t ended = 0;
        while ((ended = waitpid(-1, &news.status, WNOHANG)) > 0) {
            if (ended != program) continue;
            running = false;
            kill(-program, SIGKILL);
            if (write(newsDescriptor, &news, sizeof news) < 0) close(newsDescriptor);
        }
        if (ended < 0) _exit(0);
    }
}

struct ProcessFacts {
    pid_t id = 0;
    pid_t parent = 0;
    std::size_t threads = 0;
    std::size_t residentPages = 0;
};

std::optional<ProcessFacts> factsOf(const std::filesystem::path& folder) {
    const Descriptor file(open((folder / "stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 1024> text{};
    if (read(file.get(), text.data(), text.size() - 1) <= 0) return std::nullopt;

    // The second field is the program's name in brackets, and may itself hold anything.
    const char* afterName = std::strrchr(text.data(), ')');
    if (afterName == nullptr) return std::nullopt;
    const auto field = [&](int number) { // As proc(5) numbers them.
        const char* at = afterName;
        for (int i = 2; i < number && at != nullptr; ++i) at = std::strchr(at + 1, ' ');
        return at == nullptr ? 0 : std::strtol(at, nullptr, 10);
    };
    return ProcessFacts{static_cast<pid_t>(std::strtol(text.data(), nullptr, 10)), static_cast<pid_t>(field(4)),
                        static_cast<std::size_t>(field(20)), static_cast<std::size_t>(field(24))};
}

/// 0 where the kernel keeps no such count.
double secondsWaitedBy(pid_t process) {
    double running = 0;
    double waiting = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/schedstat") >> running >> waiting;
    return waiting / 1e9;
}

} // namespace

Pipe openPipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Pipe openSocketPair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(), "socketpair");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Supervisor::Supervisor(const Command& command, int out, int err, int log) : program_(command.arguments.at(0)) {
    const std::vector<std::string> entries = environmentOf(command);
    std::vector<char*> arguments = pointersTo(command.arguments);
    std::vector<char*> environment = pointersTo(entries);
    const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    Pipe news = openPipe();

    id_ = fork();
    if (id_ < 0) throw std::system_error(errno, std::generic_category(), "Could not start " + program_);
    if (id_ == 0) {
        keepOnly({command.input.value_or(nothing.get()), out, err, news.writer.get(), log < 0 ? nothing.get() : log});
        supervise(command, arguments.data(), environment.data());
    }
    news_ = std::move(news.reader);
}

Supervisor::~Supervisor() {
    reap();
}

int Supervisor::finish() {
    News news;
    if (read(news_.get(), &news, sizeof news) != sizeof news) news = {};
    reap();
    if (news.startError != 0) {
        throw std::system_error(news.startError, std::generic_category(), "Could not start " + program_);
    }
    return news.status;
}

void Supervisor::reap() {
    // The supervisor exits when it has no descendant left, which is nearly always at once.
    for (int waits = 0; id_ > 0 && waitpid(id_, nullptr, WNOHANG) == 0; ++waits) {
        if (waits >= 3) killAll();
        usleep(500);
    }
    id_ = 0;
}

void Supervisor::alarm() const {
    kill(id_, SIGALRM);
}

void Supervisor::killAll() const {
    if (id_ <= 0) return;
    kill(id_, SIGTERM);
    kill(id_, SIGCONT); // The program may have stopped its parent.
    for (const pid_t process : census().processes) kill(process, SIGKILL);
}

Census Supervisor::census() const {
    std::multimap<pid_t, ProcessFacts> byParent;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
        const bool isProcess = std::isdigit(static_cast<unsigned char>(entry->path().filename().c_str()[0])) != 0;
        if (const auto facts = isProcess ? factsOf(entry->path()) : std::nullopt)
            byParent.emplace(facts->parent, *facts);
    }
    Census census;
    for (std::vector<pid_t> parents{id_}; !parents.empty();) {
        const auto [first, last] = byParent.equal_range(parents.back());
        parents.pop_back();
        for (auto child = first; child != last; ++child) {
            parents.push_back(child->second.id);
            census.processes.push_back(child->second.id);
            census.threads += child->second.threads;
            const double waited = secondsWaitedBy(child->second.id);
            census.secondsWaited = std::max(census.secondsWaited, waited);
            census.secondsWaitedInAll += waited;
            census.residentBytes += child->second.residentPages * sysconf(_SC_PAGESIZE);
        }
        byParent.erase(first, last);
    }
    return census;
}

} // namespace warpwise
