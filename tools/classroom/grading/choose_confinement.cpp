#include "classroom/grading/choose_confinement.h"

#include <unistd.h>

#include <stdexcept>

#include "base/scratch.h"
#include "classroom/grading/visible_tools.h"
#include "grader/run.h"

namespace warpwise {
namespace {

using Paths = std::vector<fs::path>;

/// Launches a kernel, and then names each of its arguments that it can open.
constexpr const char* probe = R"(#include <fcntl.h>
#include <stdio.h>
__global__ void greet() { printf("kernel\n"); }
int main(int argc, char** argv) {
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
    for (int i = 1; i < argc; ++i) {
        if (open(argv[i], O_RDONLY) >= 0) printf("%s\n", argv[i]);
    }
}
)";

/// A folder that cannot be listed may still let its files be opened by name, so one of those is tried too.
std::vector<std::string> samplesOf(const Paths& secrets) {
    std::vector<std::string> samples;
    for (const fs::path& secret : secrets) {
        samples.push_back(fs::absolute(secret));
        std::error_code notAFolder;
        for (fs::recursive_directory_iterator entry(samples.back(), notAFolder), end; entry != end;
             entry.increment(notAFolder)) {
            if (!entry->is_regular_file(notAFolder)) continue;
            samples.push_back(entry->path());
            break;
        }
    }
    return samples;
}

/// Empty if there is none.
std::string troubleWith(const Confinement& confinement, const Installation& installation, const Paths& secrets) {
    for (const fs::path& secret : secrets) {
        for (const fs::path& folder : confinement.readable) {
            if (!liesIn(secret, folder)) continue;
            return secret.string() + " lies in " + folder.string() + ", which a compiler must see. Move it.";
        }
    }
    const Scratch scratch;
    writeFile(scratch / "probe.cu", probe);
    const Report report =
        runFile(installation, scratch / "probe.cu",
                {.backend = Backend::sim, .arguments = samplesOf(secrets), .confinement = confinement});
    if (!report.error.empty()) return trim(report.error);
    if (report.hasErrors()) {
        const Finding& first = report.findings[0];
        return trim("A test kernel failed: " + first.message + " " + join(first.excerpt, "\n"));
    }
    const std::vector<std::string> lines = linesOf(report.out);
    if (lines.empty() || lines[0] != "kernel") return "A test kernel did not run.";
    return lines.size() == 1 ? "" : "A submission could read " + lines[1] + ".";
}

} // namespace

Confinement chooseConfinement(const Installation& installation, const std::vector<Level>& levels,
                              const Paths& secrets) {
    Confinement confinement = describeMachine(installation);
    const bool isRoot = geteuid() == 0;
    std::string reasons;
    for (const Level level : levels) {
        if (level == Level::none) return {};
        confinement.level = level;
        std::string trouble = "Only root can run a program as another user.";
        // Root stays root, without its powers, where no other user could reach the tools.
        for (const bool changesUser : {true, false}) {
            if (changesUser ? !isRoot : level == Level::user) continue;
            confinement.changesUser = changesUser;
            trouble = troubleWith(confinement, installation, secrets);
            if (trouble.empty()) return confinement;
        }
        reasons += nameOf(level) + ": " + trouble + "\n";
    }
    throw std::runtime_error("Submissions cannot be confined here, so none was run.\n" + reasons +
                             "docs/confinement.md says what each level needs. If you trust every submission as you "
                             "would your own code, SANDBOX=none grades without confinement.");
}

std::vector<Level> levelsFor(const std::string& option) {
    if (option.empty()) return {Level::bubblewrap, Level::landlock};
    if (const std::optional<Level> level = levelNamed(option)) return {*level};
    throw std::runtime_error("SANDBOX=" + option + " makes no sense: it takes bubblewrap, landlock, user or none.");
}

} // namespace warpwise
