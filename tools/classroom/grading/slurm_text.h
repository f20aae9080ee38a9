// Reads sbatch's options, and what Slurm's commands print. Sites wrap those commands and add banners to their output,
// so only a whole line of the right form counts.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpwise {

struct SlurmJobId {
    std::string id;
    std::string cluster; ///< Empty if sbatch named none.

    bool operator==(const SlurmJobId&) const = default;
};

struct QueuedJob {
    bool isPending = false;
    std::string reason;
};

/// The number that a text starts with.
std::optional<std::size_t> numberAt(std::string_view text);

/// The value of the last -M, --cluster or --clusters.
std::optional<std::string> clustersIn(const std::vector<std::string>& sbatchOptions);

/// Each different "123", "123;cluster" or "Submitted batch job 123 on cluster name" in sbatch's output.
std::vector<SlurmJobId> jobIdsIn(std::string_view output);

/// From `squeue --format=%T|%r`.
std::vector<QueuedJob> queuedJobsIn(std::string_view output);

/// The most tasks that an array may have, from the text of `scontrol show config`. 0 where arrays are turned off.
std::size_t arrayLimitIn(std::string_view configuration);

} // namespace warpwise
