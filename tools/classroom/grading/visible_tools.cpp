#include "classroom/grading/visible_tools.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "grader/toolbox.h"

namespace warpwise {
namespace {

/// Those that exist, and that no other of them holds already. Names count: a link and its target must both be shown.
Paths distinct(const Paths& candidates) {
    Paths kept;
    for (const fs::path& path : std::set(candidates.begin(), candidates.end())) {
        const auto holds = [&](const fs::path& folder) {
            return std::ranges::mismatch(folder, path).in1 == folder.end();
        };
        std::error_code absent;
        if (!path.is_absolute() || !fs::exists(path, absent)) continue;
        if (std::ranges::none_of(kept, holds)) kept.push_back(path);
    }
    return kept;
}

/// Only what a compiler needs of its installation's top folder, which may be /usr or somebody's home.
void addPartsAround(const fs::path& program, Paths& paths) {
    std::error_code absent;
    for (const fs::path& name : {program, fs::canonical(program, absent)}) {
        const fs::path top = name.parent_path().parent_path();
        paths.push_back(name.parent_path());
        for (const fs::directory_entry& entry : fs::directory_iterator(top, absent)) {
            const std::string part = entry.path().filename();
            const bool isNeeded = part == "lib" || part == "lib64" || part == "libexec" || part == "include" ||
                                  part == "nvvm" || part == "targets" || part.ends_with("-linux-gnu");
            if (isNeeded) paths.push_back(entry.path());
        }
    }
}

/// The rest of the first line that the command prints after `label`. Empty if there is none.
std::string answerOf(const Arguments& command, const std::string& label) {
    const Scratch scratch;
    const Outcome outcome = runProcess(toolCommand(command, scratch, {}));
    for (const std::string& line : linesOf(outcome.out + outcome.err)) {
        if (line.starts_with(label)) return line.substr(label.size());
    }
    return "";
}

fs::path located(const std::string& program) {
    return program.empty() ? fs::path() : findProgram(program).lexically_normal();
}

/// A compiler may have been built to use binutils of its own.
fs::path helperOf(const Installation& installation, const std::string& name) {
    return located(answerOf({installation.cxx, "-print-prog-name=" + name}, ""));
}

} // namespace

fs::path nvccBehind(const Installation& installation) {
    const fs::path folder =
        answerOf({installation.nvcc, "-ccbin", installation.cxx, "--dryrun", "-c", "any.cu"}, "#$ _HERE_=");
    return folder.is_absolute() ? (folder / "nvcc").lexically_normal() : fs::path(installation.nvcc);
}

fs::path compilerBehind(const Installation& installation) {
    const fs::path driver = located(answerOf({installation.cxx, "-v"}, "COLLECT_GCC="));
    return driver.empty() ? fs::path(installation.cxx) : driver;
}

Confinement describeMachine(const Installation& installation) {
    const fs::path tools = installation.build / "bin";
    Confinement confinement{.jail = tools / "warpwise-jail", .bubblewrap = findBubblewrap(installation.root)};

    Paths paths = {
        "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", tools, installation.build / "lib"};
    addPartsAround("/usr/bin/env", paths);
    const fs::path nvcc = nvccBehind(installation);
    for (const fs::path& program :
         {fs::path(installation.cxx), compilerBehind(installation), helperOf(installation, "ld"),
          helperOf(installation, "as"), fs::path(installation.nvcc), nvcc}) {
        if (program.empty()) continue;
        addPartsAround(program, paths);
        confinement.searchPath += program.parent_path().string() + ":";
    }
    confinement.searchPath += "/usr/bin:/bin";

    // Debian's and Ubuntu's is a link into /etc.
    std::error_code absent;
    paths.push_back(fs::canonical(nvcc.parent_path() / "nvcc.profile", absent));

    // On a cluster, a newer compiler's libraries are found only through this variable.
    const char* libraries = std::getenv("LD_LIBRARY_PATH");
    confinement.libraryPath = libraries == nullptr ? "" : libraries;
    for (const std::string& folder : split(confinement.libraryPath, ':')) {
        paths.push_back((fs::path(folder) / "").lexically_normal().parent_path());
    }
    confinement.readable = distinct(paths);
    return confinement;
}

} // namespace warpwise
