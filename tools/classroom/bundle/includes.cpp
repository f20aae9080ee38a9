#include "classroom/bundle/includes.h"

#include <stdexcept>

#include "base/process.h"
#include "base/safe_files.h"

namespace warpwise {
namespace {

/// What -H prints: a dot for each level of nesting, a space, and the header. -MG passes over those that are missing.
std::string headerTreeOf(const Installation& installation, const fs::path& source, const fs::path& folder,
                         const std::vector<std::string>& flags, const std::string& pass) {
    const OpenFile input(std::fopen(source.c_str(), "re"));
    if (!input) throw std::runtime_error("Could not read " + source.string() + ".");
    Command command{.arguments = {installation.cxx, "-std=c++20", "-M", "-MG", "-H", "-w", "-nostdinc", pass,
                                  "-I" + (installation.root / "common").string(),
                                  "-I" + (installation.root / "tools").string(), "-x", "c++", "-"},
                    .environment = {{"CPATH", std::nullopt}, {"CPLUS_INCLUDE_PATH", std::nullopt}},
                    .folder = folder,
                    .input = fileno(input.get())};
    if (source.extension() != ".cpp") command.arguments.emplace_back("-D__CUDACC__");
    for (const std::string& flag : flags) {
        if (flag.starts_with("-D") && flag.size() > 2) command.arguments.push_back(flag);
    }
    // An #error about the toolkit's version is to be expected, and the tree is whole all the same.
    const Outcome outcome = runProcess(command);
    if (outcome.exitCode > 1 || outcome.exceeded != Exceeded::nothing) {
        throw std::runtime_error("Could not find out what " + source.string() + " includes:\n" + outcome.err);
    }
    return outcome.err;
}

} // namespace

std::set<fs::path> includesOf(const Installation& installation, const fs::path& source, const fs::path& folder,
                              const std::vector<std::vector<std::string>>& flagSets) {
    std::set<fs::path> files;
    for (const std::vector<std::string>& flags : flagSets) {
        // nvcc reads a source once for the host and once for the device.
        for (const char* pass : {"-U__CUDA_ARCH__", "-D__CUDA_ARCH__=900"}) {
            for (const std::string& line : linesOf(headerTreeOf(installation, source, folder, flags, pass))) {
                const std::size_t depth = line.find_first_not_of('.');
                if (depth == 0 || depth == std::string::npos || line[depth] != ' ') continue;
                files.insert((folder / line.substr(depth + 1)).lexically_normal());
            }
        }
    }
    return files;
}

} // namespace warpwise
