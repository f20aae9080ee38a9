#include "classroom/grading/slurm_text.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace warpwise {
namespace {

/// The value on the line "key = value". Empty if there is none.
std::string settingIn(std::string_view configuration, std::string_view key) {
    for (const std::string& line : linesOf(configuration)) {
        const std::size_t equals = line.find('=');
        if (equals != std::string::npos && trim(line.substr(0, equals)) == key) return trim(line.substr(equals + 1));
    }
    return "";
}

} // namespace

std::optional<std::size_t> numberAt(std::string_view text) {
    std::size_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
    return number;
}

std::optional<std::string> clustersIn(const std::vector<std::string>& sbatchOptions) {
    std::optional<std::string> clusters;
    for (std::size_t i = 0; i < sbatchOptions.size(); ++i) {
        const std::string& word = sbatchOptions[i];
        if (word == "-M" || word == "--cluster" || word == "--clusters") {
            if (++i < sbatchOptions.size()) clusters = sbatchOptions[i];
        } else if (word.starts_with("--cluster=") || word.starts_with("--clusters=")) {
            clusters = word.substr(word.find('=') + 1);
        } else if (word.starts_with("-M")) {
            clusters = word.substr(2);
        }
    }
    return clusters;
}

std::vector<SlurmJobId> jobIdsIn(std::string_view output) {
    std::vector<SlurmJobId> jobs;
    for (std::string line : linesOf(output)) {
        // A wrapper may have dropped --parsable.
        constexpr std::string_view sentence = "Submitted batch job ";
        if (line.starts_with(sentence)) line = replaceAll(line.substr(sentence.size()), " on cluster ", ";");
        const std::vector<std::string> fields = split(trim(line), ';');
        const SlurmJobId job{fields[0], fields.size() == 2 ? fields[1] : ""};
        const bool isNumber = !job.id.empty() && job.id.find_first_not_of("0123456789") == std::string::npos;
        if (!isNumber || fields.size() > 2 || contains(job.cluster, " ")) continue;
        if (std::ranges::find(jobs, job) == jobs.end()) jobs.push_back(job);
    }
    return jobs;
}

std::vector<QueuedJob> queuedJobsIn(std::string_view output) {
    static const std::vector<std::string> states =
        split("BOOT_FAIL CANCELLED COMPLETED COMPLETING CONFIGURING DEADLINE EXPEDITING FAILED NODE_FAIL OUT_OF_MEMORY "
              "PENDING PREEMPTED REQUEUED REQUEUE_FED REQUEUE_HOLD RESIZING RESV_DEL_HOLD REVOKED RUNNING SIGNALING "
              "SPECIAL_EXIT STAGE_OUT STOPPED SUSPENDED TIMEOUT",
              ' ');
    std::vector<QueuedJob> jobs;
    for (const std::string& line : linesOf(output)) {
        const std::vector<std::string> fields = split(line, '|');
        if (fields.size() < 2 || std::ranges::find(states, fields[0]) == states.end()) continue;
        jobs.push_back({fields[0] == "PENDING", fields[1]});
    }
    return jobs;
}

std::size_t arrayLimitIn(std::string_view configuration) {
    constexpr std::size_t slurmsDefault = 1001;
    std::size_t limit = numberAt(settingIn(configuration, "MaxArraySize")).value_or(slurmsDefault);
    for (const std::string& parameter : split(settingIn(configuration, "SchedulerParameters"), ',')) {
        limit = std::min(limit, numberAt(settingIn(parameter, "max_array_tasks")).value_or(limit));
    }
    return limit;
}

} // namespace warpwise
