#include "base/sandbox/sandbox.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <set>
#include <stdexcept>

namespace warpwise {
namespace {

namespace fs = std::filesystem;

const Sandbox::Paths devices = {"/dev/null", "/dev/zero", "/dev/urandom"};

/// Sandboxes that are in use together get different numbers, from a range that neither Debian nor systemd hands out.
unsigned nextGroup() {
    constexpr unsigned first = 60600;
    constexpr unsigned pairs = 280;
    static std::atomic<unsigned> next = getpid();
    return first + 2 * (next++ % pairs);
}

void append(std::vector<std::string>& arguments, std::initializer_list<std::string> more) {
    arguments.insert(arguments.end(), more);
}

std::set<fs::path> foldersAbove(std::initializer_list<Sandbox::Paths> lists) {
    std::set<fs::path> folders;
    for (const Sandbox::Paths& paths : lists) {
        for (fs::path path : paths) {
            while ((path = path.parent_path()).has_relative_path()) folders.insert(path);
        }
    }
    return folders;
}

void giveTo(const fs::path& path, unsigned user, unsigned group) {
    // A compiler that runs beside us may have removed it.
    std::error_code gone;
    const fs::file_status status = fs::symlink_status(path, gone);
    if (gone || fs::is_symlink(status) || lchown(path.c_str(), user, group) != 0) return;
    const bool isEntered = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    fs::permissions(path, static_cast<fs::perms>(isEntered ? 0750 : 0640), gone);
}

} // namespace

Sandbox::Sandbox(Confinement confinement, fs::path folder)
    : confinement_(std::move(confinement)), folder_(std::move(folder)), group_(nextGroup()) {}

/// A confined process is lent nothing: the descriptor would lead out of its view of the files.
Outcome Sandbox::runFreely(Command command) const {
    command.lentFolder = folder_;
    return runProcess(command);
}

Outcome Sandbox::runCompiler(Command command) const {
    if (!confines()) return runFreely(std::move(command));
    command.folder = folder_;
    return run(std::move(command), {jail::Role::compiler, confinement_.readable, {folder_}});
}

Outcome Sandbox::runProgram(Command command, const Paths& outputs, const fs::path& monitor) const {
    std::vector<std::string>& arguments = command.arguments;
    if (!monitor.empty() && confines()) {
        arguments.insert(arguments.begin(), {confinement_.jail, jail::role, jail::nameOf(jail::Role::program),
                                             jail::folder, command.folder, "--"});
    }
    if (!monitor.empty()) arguments.insert(arguments.begin(), monitor);
    if (!confines()) return runFreely(std::move(command));
    Rights rights{monitor.empty() ? jail::Role::program : jail::Role::monitor, confinement_.readable, outputs};
    rights.readable.push_back(folder_);
    rights.writable.push_back(command.folder);
    return run(std::move(command), rights);
}

Outcome Sandbox::run(Command command, const Rights& rights) const {
    if (confinement_.changesUser) handOver(rights);
    std::vector<std::string> arguments = jailFor(command, rights);
    if (confinement_.level == Level::bubblewrap) {
        const std::vector<std::string> outer = bubblewrapFor(rights);
        arguments.insert(arguments.begin(), outer.begin(), outer.end());
    }
    command.arguments.insert(command.arguments.begin(), arguments.begin(), arguments.end());
    command.environment["PATH"] = confinement_.searchPath;
    command.environment["CCACHE_DISABLE"] = "1";
    if (!confinement_.libraryPath.empty()) command.environment["LD_LIBRARY_PATH"] = confinement_.libraryPath;
    command.isConfined = true;
    command.limits.outputBytes += jail::ready.size();

    Outcome outcome = runProcess(command);
    // Whatever fails before the jail is ready is our fault, and must not pass for the student's crash.
    if (!outcome.out.starts_with(jail::ready)) throw std::runtime_error("The sandbox did not start: " + outcome.err);
    outcome.out.erase(0, jail::ready.size());
    if (confinement_.level == Level::bubblewrap && outcome.exitCode > 128 && outcome.exitCode < 128 + NSIG) {
        outcome.signal = outcome.exitCode - 128; // That is how bubblewrap passes a signal on.
        if (outcome.signal == SIGXFSZ && outcome.exceeded == Exceeded::nothing) outcome.exceeded = Exceeded::fileSize;
    }
    return outcome;
}

std::vector<std::string> Sandbox::bubblewrapFor(const Rights& rights) const {
    // There is no terminal to guard with --new-session: the supervisor has left it already.
    std::vector<std::string> arguments = {confinement_.bubblewrap, "--die-with-parent", "--cap-drop", "ALL"};
    append(arguments, {"--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"});
    if (confinement_.changesUser) {
        append(arguments, {"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"});
    } else {
        append(arguments, {"--unshare-user"});
    }
    // Folders that bubblewrap makes unasked are closed to another user.
    for (const fs::path& folder : foldersAbove({rights.readable, rights.writable, devices}))
        append(arguments, {"--dir", folder});
    for (const fs::path& path : rights.readable) append(arguments, {"--ro-bind", path, path});
    for (const fs::path& path : rights.writable) append(arguments, {"--bind", path, path});
    // --dev would bring a writable /dev/shm of any size.
    for (const fs::path& path : devices) append(arguments, {"--dev-bind", path, path});
    append(arguments, {"--proc", "/proc", "--remount-ro", "/proc", "--remount-ro", "/", "--chdir", "/", "--"});
    return arguments;
}

std::vector<std::string> Sandbox::jailFor(const Command& command, const Rights& rights) const {
    std::vector<std::string> arguments = {confinement_.jail, jail::role, jail::nameOf(rights.role)};
    append(arguments, {jail::folder, command.folder});
    if (confinement_.changesUser) {
        append(arguments, {jail::user, std::to_string(userFor(rights)), jail::group, std::to_string(group_)});
    }
    if (confinement_.level == Level::landlock) {
        for (const fs::path& path : rights.readable) append(arguments, {jail::read, path});
        for (const fs::path& path : rights.writable) append(arguments, {jail::write, path});
        for (const fs::path& path : devices) append(arguments, {jail::write, path});
    }
    append(arguments, {"--"});
    return arguments;
}

/// The compiler's user owns the folder. The program's is another of the same group, and so can only read it.
void Sandbox::handOver(const Rights& rights) const {
    giveTo(folder_, group_, group_);
    std::error_code gone;
    for (fs::recursive_directory_iterator entry(folder_, gone), end; entry != end; entry.increment(gone)) {
        struct stat facts {};
        const bool isProgramsOwn = lstat(entry->path().c_str(), &facts) == 0 && facts.st_uid == group_ + 1;
        if (!isProgramsOwn) giveTo(entry->path(), group_, group_);
    }
    for (const fs::path& path : rights.writable) giveTo(path, userFor(rights), group_);
}

} // namespace warpwise
