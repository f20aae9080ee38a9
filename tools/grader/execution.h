// One run of a process that holds a student's code, and what went wrong in it.
#pragma once

#include <string>
#include <vector>

#include "grader/compiler.h"
#include "grader/settings.h"
#include "grader/simulator_log.h"
#include "trial/values.h"

namespace warpwise {

/// What the simulator does besides checking.
enum class Instrumentation {
    none,
    perturbResults,
    perturbComputed,
    perturbCopies,
    dropProducts,
    trace,
    profile,
    writers
};

/// Instrumentation::perturbCopies alters the copies to the host that have at least this many bytes.
constexpr long long bulkBytes = 8192;

struct Job {
    Arguments arguments;
    const Build& build;
    Allowance allowance;
    Instrumentation instrumentation = Instrumentation::none;
    /// With the console's input and output. Otherwise it has no input, and runs unseen.
    bool isInteractive = false;
    /// Otherwise it runs in the scratch folder.
    bool inUsersFolder = false;
    /// A file that the process may fill. It starts empty.
    fs::path resultFile{};
    trial::DeviceSize device{};
    bool runsBackwards = false;
    bool hasFixedDate = false; ///< Then time() starts from the same second in every run.
    fs::path input{};          ///< A file for standard input, unless it is interactive.
    /// Copied into the scratch folder that it runs in, by their paths there.
    std::map<std::string, fs::path> dataFiles{};
};

struct Execution {
    /// Whether it was ended from outside, so that its output and its counts are incomplete.
    bool wasCutShort() const;

    Outcome outcome;
    SimulatorLog log;
    /// The simulator's, and then how the process ended, unless that was well.
    std::vector<Finding> findings;
    /// The lines of the files that estimates name.
    std::map<std::string, std::vector<std::string>> sources{};
};

/// Where a job runs, unless that is the user's folder. What it wrote stays until the next one starts.
fs::path workFolderOf(const Submission& submission);

/// Throws if the simulator itself failed.
Execution execute(const Job& job, const Submission& submission, const Console& console);

// The two halves of execute(), for a debugger, which starts the process itself. The command fills `log`.
Command commandFor(const Job& job, const Submission& submission, const Console& console, std::string& log);
Execution executionOf(const Job& job, const Submission& submission, Outcome outcome, std::string_view log);

} // namespace warpwise
