#include "classroom/grading/slurm.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/grading/digest.h"
#include "sandbox/confinement.h"
#include "sandbox/process.h"

namespace warpwise {
namespace {

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

std::optional<std::size_t> numberAfter(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == std::string_view::npos) return std::nullopt;
    text.remove_prefix(std::min(text.find_first_not_of(" =", at + key.size()), text.size()));
    std::size_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
    return number;
}

/// sbatch copies its whole environment to the nodes, so it gets only what it and the compilers need.
bool isNeeded(const std::string& variable) {
    static const std::set<std::string> needed = {"PATH",       "LD_LIBRARY_PATH",   "HOME",
                                                 "USER",       "LOGNAME",           "KRB5CCNAME",
                                                 "SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS"};
    return needed.contains(variable) || variable.starts_with("SBATCH_");
}

std::string ask(const Words& arguments, const Environment& additions = {}) {
    Command command{.arguments = arguments, .limits = {.seconds = 180}};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string variable = split(*entry, '=')[0];
        if (!isNeeded(variable)) command.environment[variable] = std::nullopt;
    }
    for (const auto& [variable, value] : additions) command.environment[variable] = value;
    const Outcome outcome = runProcess(command);
    if (outcome.succeeded()) return outcome.out;
    throw std::runtime_error(arguments[0] + " failed:\n" + (outcome.err.empty() ? "It gave no answer." : outcome.err));
}

/// Those that the build's SIMD= adds to what every processor has, as the compiler's macros name them: "AVX2".
Words instructionSetsOf(const Installation& installation) {
    const auto macrosWith = [&](const Words& flags) {
        Words command = {installation.cxx, "-dM", "-E", "-x", "c++", "/dev/null"};
        command.insert(command.end(), flags.begin(), flags.end());
        std::set<std::string> names;
        for (const std::string& line : linesOf(ask(command))) {
            constexpr std::string_view start = "#define __";
            constexpr std::string_view end = "__ 1";
            if (!line.starts_with(start) || !line.ends_with(end)) continue;
            const std::string name = line.substr(start.size(), line.size() - start.size() - end.size());
            // Lower case names a model of processor.
            if (name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos) names.insert(name);
        }
        return names;
    };
    Words sets;
    constexpr std::string_view key = "SIMD :=";
    for (const std::string& line : linesOf(readFile(installation.build / "toolchain.mk"))) {
        if (!line.starts_with(key)) continue;
        std::ranges::set_difference(macrosWith(shellWords(line.substr(key.size()))), macrosWith({}),
                                    std::back_inserter(sets));
    }
    return sets;
}

} // namespace

std::size_t arrayLimitIn(std::string_view configuration) {
    constexpr std::size_t slurmsDefault = 1001;
    const std::size_t size = numberAfter(configuration, "MaxArraySize").value_or(slurmsDefault);
    return std::min(size, numberAfter(configuration, "max_array_tasks").value_or(size));
}

std::size_t sharesFor(std::size_t answers, std::optional<unsigned> wanted, std::size_t arrayLimit) {
    constexpr std::size_t answersEach = 16;
    constexpr std::size_t mostUnasked = 100; // Sites also limit each user's jobs, and tell nobody but sbatch.
    const std::size_t usual = std::min((answers + answersEach - 1) / answersEach, mostUnasked);
    return std::max<std::size_t>(1, std::min<std::size_t>({wanted ? *wanted : usual, answers, arrayLimit}));
}

SlurmJobs::SlurmJobs(const Installation& installation, const fs::path& logs)
    : installation_(installation),
      logs_(fs::weakly_canonical(fs::absolute(logs))),
      name_("warpwise-" + digestsOfTexts({logs_.string()})[0].substr(0, 10)) {
    if (contains(logs_.string(), "\\"))
        throw std::runtime_error("Slurm cannot write to a path with a backslash: change OUT=.");
    for (const std::string program : {"sbatch", "squeue", "scontrol", "scancel"}) {
        if (!findProgram(program).empty()) continue;
        throw std::runtime_error("SLURM=1 needs Slurm's command " + program +
                                 ", which was not found. Run this on the cluster's login node, or leave SLURM=1 out to "
                                 "grade on this machine.");
    }
}

std::vector<QueuedJob> SlurmJobs::queued() const {
    std::vector<QueuedJob> jobs;
    for (const std::string& line : linesOf(ask({"squeue", "--noheader", "--all", fmt::format("--user={}", getuid()),
                                                "--name=" + name_, "--format=%T|%r"}))) {
        const Words fields = split(line, '|');
        if (fields.size() >= 2) jobs.push_back({fields[0] == "PENDING", fields[1]});
    }
    return jobs;
}

std::size_t SlurmJobs::submit(const SlurmRequest& request) const {
    const std::size_t limit = arrayLimitIn(ask({"scontrol", "show", "config"}));
    const std::size_t shares = sharesFor(request.answers, request.shares, limit);
    fs::remove_all(logs_);
    fs::create_directories(logs_);
    writeFile(logs_ / "shares", std::to_string(shares));

    Environment environment = {{"WARPWISE_ROOT", installation_.root},
                               {"WARPWISE_PROGRAM", installation_.build / "bin/warpwise-class"},
                               {"WARPWISE_CXX", installation_.cxx},
                               {"WARPWISE_INSTRUCTION_SETS", join(instructionSetsOf(installation_), " ")},
                               {"WARPWISE_SHARES", std::to_string(shares)}};
    environment.insert(request.variables.begin(), request.variables.end());

    const auto sbatch = [&](const std::string& job, const Words& options) {
        Words command = {"sbatch"};
        // A student's program may take 4 GiB. With less, Slurm would end one that a local run lets finish.
        const auto setsMemory = [](const std::string& word) { return word.starts_with("--mem"); };
        if (std::ranges::none_of(request.sbatchOptions, setsMemory)) command.emplace_back("--mem=5G");
        command.insert(command.end(), request.sbatchOptions.begin(), request.sbatchOptions.end());
        // Later options win.
        command.insert(command.end(), {"--parsable", "--job-name=" + name_, "--chdir=" + logs_.string(), "--export=ALL",
                                       "--propagate=NONE", "--ntasks=1"});
        command.insert(command.end(), options.begin(), options.end());
        command.insert(command.end(), {installation_.root / "tools/classroom/platforms/slurm_job.sh", job});
        return split(trim(ask(command, environment)), ';')[0];
    };
    // Slurm reads a log's whole path as a pattern.
    const std::string output = "--output=" + replaceAll(logs_.string(), "%", "%%");
    try {
        const Words asOneJob = {output + "/share-0.log"};
        const Words asArray = {output + "/share-%a.log", fmt::format("--array=0-{}", shares - 1)};
        const std::string array = sbatch("share", limit == 0 ? asOneJob : asArray);
        // Not afterok: the marks that there are must be written even if a share was killed.
        sbatch("collect", {output + "/collect.log", "--dependency=afterany:" + array});
    } catch (const std::exception&) {
        ask({"scancel", fmt::format("--user={}", getuid()), "--name=" + name_});
        throw;
    }
    return shares;
}

std::vector<JobEnding> SlurmJobs::shareEndings() const {
    std::vector<JobEnding> endings;
    const std::size_t shares = numberAfter(readFile(logs_ / "shares"), "").value_or(0);
    endings.reserve(shares);
    for (std::size_t share = 0; share < shares; ++share) endings.push_back(endingOf(fmt::format("share-{}", share)));
    return endings;
}

JobEnding SlurmJobs::endingOf(const std::string& job) const {
    const auto contentOf = [&](const char* extension) {
        const fs::path file = logs_ / (job + extension);
        return fs::exists(file) ? readFile(file) : "";
    };
    return {numberAfter(contentOf(".status"), ""), contentOf(".log")};
}

} // namespace warpwise
