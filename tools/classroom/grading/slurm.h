// A class's grading as Slurm jobs: an array of shares, and a job that collects them. platforms/slurm_job.sh is each
// job.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/grading/slurm_text.h"
#include "grader/installation.h"

namespace warpwise {

/// Enough answers in each to be worth a task's start, unless the instructor named a number. Never over the limit.
std::size_t sharesFor(std::size_t answers, std::optional<unsigned> wanted, std::size_t arrayLimit);

struct SlurmRequest {
    std::size_t answers = 0;
    std::optional<unsigned> shares{};
    std::map<std::string, std::string> variables{}; ///< Make's, for the jobs' commands.
};

struct JobEnding {
    std::optional<int> status; ///< Nothing if the job was killed, or never ran.
    std::string log;
};

/// The jobs for one folder of results. Their name is made from its path, so that Slurm itself is the record of them.
/// Whatever asks Slurm throws std::runtime_error with its words.
class SlurmJobs {
public:
    /// Throws if Slurm's commands are not installed.
    SlurmJobs(const Installation& installation, const fs::path& logs, std::vector<std::string> sbatchOptions);

    std::vector<QueuedJob> queued() const;

    /// Submits both or neither, in place of the last jobs' logs. Returns the number of shares.
    std::size_t submit(const SlurmRequest& request) const;

    std::vector<JobEnding> shareEndings() const;
    JobEnding collectorEnding() const { return endingOf("collect"); }

    /// "scancel --name=...", on the jobs' cluster.
    std::vector<std::string> cancelCommand() const;

    const std::string& name() const { return name_; }
    const fs::path& logs() const { return logs_; }

private:
    /// Where the last jobs went, or else where the next would go. Empty for the login node's own cluster.
    std::string clusters() const;
    std::string askQueue(const std::string& clusters, const std::string& format) const;
    std::size_t arrayLimit() const;

    /// The job that sbatch has just submitted, given what it printed. Its id is empty if nothing tells.
    SlurmJobId identify(std::string_view output) const;

    JobEnding endingOf(const std::string& job) const;

    const Installation& installation_;
    fs::path logs_;
    std::string name_;
    std::vector<std::string> sbatchOptions_;
};

} // namespace warpwise
