#include "classroom/grading/slurm.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "base/process.h"
#include "base/safe_files.h"
#include "base/sandbox/confinement.h"
#include "base/shell_words.h"
#include "classroom/grading/digest.h"

namespace warpwise {
namespace {

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

/// sbatch copies its whole environment to the nodes, so it gets only what it and the compilers need.
bool isNeeded(const std::string& variable) {
    static const std::set<std::string> needed = {"PATH",    "LD_LIBRARY_PATH", "HOME",       "USER",
                                                 "LOGNAME", "KRB5CCNAME",      "SLURM_CONF", "SLURM_CONF_SERVER"};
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

/// Every command is told its clusters by name, since each reads other variables for them.
Words onClusters(Words command, const std::string& clusters) {
    if (!clusters.empty()) command.insert(command.begin() + 1, "--clusters=" + clusters);
    return command;
}

/// As sbatch chooses: an option, then SLURM_CLUSTERS, then SBATCH_CLUSTERS.
std::string clustersWanted(const Words& sbatchOptions) {
    if (const auto named = clustersIn(sbatchOptions)) return *named;
    for (const char* variable : {"SLURM_CLUSTERS", "SBATCH_CLUSTERS"}) {
        const char* value = std::getenv(variable);
        if (value != nullptr && *value != '\0') return value;
    }
    return "";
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

std::size_t sharesFor(std::size_t answers, std::optional<unsigned> wanted, std::size_t arrayLimit) {
    constexpr std::size_t answersEach = 16;
    constexpr std::size_t mostUnasked = 100; // Sites also limit each user's jobs, and tell nobody but sbatch.
    const std::size_t usual = std::min((answers + answersEach - 1) / answersEach, mostUnasked);
    return std::max<std::size_t>(1, std::min<std::size_t>({wanted ? *wanted : usual, answers, arrayLimit}));
}

SlurmJobs::SlurmJobs(const Installation& installation, const fs::path& logs, Words sbatchOptions)
    : installation_(installation),
      logs_(fs::weakly_canonical(fs::absolute(logs))),
      name_("warpwise-" + digestsOfTexts({logs_.string()})[0].substr(0, 10)),
      sbatchOptions_(std::move(sbatchOptions)) {
    if (contains(logs_.string(), "\\"))
        throw std::runtime_error("Slurm cannot write to a path with a backslash: change OUT=.");
    for (const std::string program : {"sbatch", "squeue", "scontrol", "scancel"}) {
        if (!findProgram(program).empty()) continue;
        throw std::runtime_error("SLURM=1 needs Slurm's command " + program +
                                 ", which was not found. Run this on the cluster's login node, or leave SLURM=1 out to "
                                 "grade on this machine.");
    }
}

std::string SlurmJobs::clusters() const {
    return fs::exists(logs_ / "clusters") ? readFile(logs_ / "clusters") : clustersWanted(sbatchOptions_);
}

std::string SlurmJobs::askQueue(const std::string& clusters, const std::string& format) const {
    return ask(onClusters(
        {"squeue", "--noheader", "--all", fmt::format("--user={}", getuid()), "--name=" + name_, "--format=" + format},
        clusters));
}

std::vector<QueuedJob> SlurmJobs::queued() const {
    return queuedJobsIn(askQueue(clusters(), "%T|%r"));
}

Words SlurmJobs::cancelCommand() const {
    return onClusters({"scancel", fmt::format("--user={}", getuid()), "--name=" + name_}, clusters());
}

std::size_t SlurmJobs::arrayLimit() const {
    // scontrol takes one cluster at a time, and sbatch may choose any of those that are wanted.
    std::vector<std::size_t> limits;
    for (const std::string& cluster : split(clustersWanted(sbatchOptions_), ',')) {
        limits.push_back(
            arrayLimitIn(ask(onClusters({"scontrol", "show", "config"}, cluster == "all" ? "" : cluster))));
    }
    return std::ranges::min(limits);
}

SlurmJobId SlurmJobs::identify(std::string_view output) const {
    const std::vector<SlurmJobId> printed = jobIdsIn(output);
    if (printed.size() == 1) return printed[0];

    // A banner has a line that is only a number, or has run into the id. The queue knows which job has our name.
    for (const std::string& cluster : split(clusters(), ',')) {
        for (const std::string& line : linesOf(askQueue(cluster, "%F|%j"))) {
            if (!trim(line).ends_with("|" + name_)) continue;
            const std::string id = trim(split(line, '|')[0]);
            const auto same = std::ranges::find(printed, id, &SlurmJobId::id);
            return same != printed.end() && !same->cluster.empty() ? *same : SlurmJobId{id, cluster};
        }
    }
    return {};
}

std::size_t SlurmJobs::submit(const SlurmRequest& request) const {
    const std::size_t limit = arrayLimit();
    const std::size_t shares = sharesFor(request.answers, request.shares, limit);
    fs::remove_all(logs_);
    fs::create_directories(logs_);
    writeFile(logs_ / "shares", std::to_string(shares));
    replaceFile(logs_ / "clusters", clustersWanted(sbatchOptions_));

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
        if (std::ranges::none_of(sbatchOptions_, setsMemory)) command.emplace_back("--mem=5G");
        command.insert(command.end(), sbatchOptions_.begin(), sbatchOptions_.end());
        // Later options win.
        command.insert(command.end(), {"--parsable", "--job-name=" + name_, "--chdir=" + logs_.string(), "--export=ALL",
                                       "--propagate=NONE", "--ntasks=1"});
        if (!clusters().empty()) command.push_back("--clusters=" + clusters());
        command.insert(command.end(), options.begin(), options.end());
        command.insert(command.end(), {installation_.root / "tools/classroom/platforms/slurm_job.sh", job});
        return ask(command, environment);
    };
    // Slurm reads a log's whole path as a pattern.
    const std::string output = "--output=" + replaceAll(logs_.string(), "%", "%%");
    try {
        const Words asOneJob = {output + "/share-0.log"};
        const Words asArray = {output + "/share-%a.log", fmt::format("--array=0-{}", shares - 1)};
        const SlurmJobId array = identify(sbatch("share", limit == 0 ? asOneJob : asArray));
        // An id means something only on its own cluster.
        if (!array.cluster.empty()) replaceFile(logs_ / "clusters", array.cluster);
        // Not afterok: the marks that there are must be written even if a share was killed. A singleton waits for every
        // earlier job of its name.
        const std::string dependency = array.id.empty() ? "singleton" : "afterany:" + array.id;
        sbatch("collect", {output + "/collect.log", "--dependency=" + dependency});
    } catch (const std::exception&) {
        ask(cancelCommand());
        throw;
    }
    return shares;
}

std::vector<JobEnding> SlurmJobs::shareEndings() const {
    std::vector<JobEnding> endings;
    const std::size_t shares = numberAt(readFile(logs_ / "shares")).value_or(0);
    endings.reserve(shares);
    for (std::size_t share = 0; share < shares; ++share) endings.push_back(endingOf(fmt::format("share-{}", share)));
    return endings;
}

JobEnding SlurmJobs::endingOf(const std::string& job) const {
    const auto contentOf = [&](const char* extension) {
        const fs::path file = logs_ / (job + extension);
        return fs::exists(file) ? readFile(file) : "";
    };
    return {numberAt(contentOf(".status")), contentOf(".log")};
}

} // namespace warpwise
