// `make grade SLURM=1`: submits the jobs unless they are queued already, waits for them, and says how they ended.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <set>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "base/interrupt.h"
#include "base/shell_words.h"
#include "classroom/grading/progress_bar.h"
#include "classroom/grading/slurm.h"
#include "cli/class/commands.h"
#include "cli/class/grade.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

using namespace std::chrono_literals;

std::map<std::string, std::string> variablesForJobs() {
    std::map<std::string, std::string> variables;
    for (const std::string name :
         {"NAME", "SUBMISSIONS", "OUT", "ROSTER", "GRADEBOOK", "COLUMN", "TIMES", "SANDBOX", "TIMEOUT", "COURSE"}) {
        variables["WARPWISE_OPT_" + name] = option(name);
    }
    if (const char* folder = std::getenv("WARPWISE_ASSIGNMENTS")) variables["WARPWISE_ASSIGNMENTS"] = folder;
    return variables;
}

void rest(std::chrono::milliseconds length) {
    for (auto slept = 0ms; slept < length; slept += 100ms) {
        throwIfInterrupted();
        std::this_thread::sleep_for(100ms);
    }
}

/// A busy controller drops a question now and then.
std::vector<QueuedJob> askPatiently(const SlurmJobs& jobs) {
    for (int triesLeft = 5;; --triesLeft) {
        try {
            return jobs.queued();
        } catch (const std::runtime_error& problem) {
            throwIfInterrupted();
            if (triesLeft == 0) {
                throw std::runtime_error(problem.what() + std::string("\nThe jobs may be running. Run this again."));
            }
            rest(10s);
        }
    }
}

void awaitJobs(const SlurmJobs& jobs, const ClassPlan& plan) {
    std::size_t left = plan.toDo().size();
    std::optional<ProgressBar> bar;
    std::set<std::string> reasonsGiven = {"None", "Dependency"};
    // Ever less often, to spare a controller that the whole site shares.
    for (auto interval = 500ms;; interval = std::min(interval + 100ms, 15000ms)) {
        const std::vector<QueuedJob> queue = askPatiently(jobs);
        if (!bar && std::ranges::all_of(queue, &QueuedJob::isPending) && !queue.empty()) {
            // A job that can never run is pending too.
            for (const QueuedJob& job : queue) {
                if (reasonsGiven.insert(job.reason).second) std::cout << "Pending: " << printable(job.reason) << '\n';
            }
        } else if (left > 0) {
            if (!bar) bar.emplace(left);
            for (const std::size_t now = plan.toDo().size(); left > now; --left) bar->advance();
        }
        std::cout << std::flush;
        if (queue.empty()) return;
        rest(interval);
    }
}

void showLog(std::string_view log, const char* margin) {
    for (const std::string& line : linesOf(log)) std::cout << margin << printable(line) << '\n';
}

int showEndings(const SlurmJobs& jobs) {
    std::vector<JobEnding> failed = jobs.shareEndings();
    const std::size_t shares = failed.size();
    std::erase_if(failed, [](const JobEnding& ending) { return ending.status == 0; });
    const JobEnding collector = jobs.collectorEnding();
    showLog(collector.log, "");
    if (!failed.empty()) {
        std::cout << fmt::format("\n{} of {} did not finish. The logs are in {}\n", failed.size(),
                                 counted(static_cast<long long>(shares), "Slurm task"),
                                 printable(jobs.logs().string()));
        showLog(failed.front().log, "  | ");
    }
    if (collector.status) return *collector.status;
    throw std::runtime_error("The collecting job did not finish, so the results were not written. Run this again: "
                             "what was graded is kept.");
}

} // namespace

int gradeOnSlurm(const ClassPlan& plan) {
    const SlurmJobs jobs(plan.installation, plan.out.state() / "slurm", shellWords(option("SBATCH")));
    bool isSubmitted = false;
    // The lock is the collecting job's to take while there are jobs. Without any, it keeps two makes from submitting.
    if (jobs.queued().empty()) {
        const OpenFile lock = plan.out.lock();
        const std::size_t answers = plan.toDo().size();
        if (answers == 0) return finishGrading(plan);
        isSubmitted = jobs.queued().empty();
        if (isSubmitted) {
            const std::size_t shares = jobs.submit({answers, plan.request.jobs, variablesForJobs()});
            std::cout << fmt::format("Submitted {} as {} and a collecting job, named {}.\n",
                                     counted(static_cast<long long>(answers), "answer"),
                                     counted(static_cast<long long>(shares), "Slurm task"), jobs.name());
        }
    }
    if (!isSubmitted) {
        std::cout << "The jobs of an earlier run are still in the queue, with that run's options. Waiting for them.\n";
    }
    try {
        awaitJobs(jobs, plan);
    } catch (const Interrupted&) {
        std::cout << "\nThe jobs go on, and will write the results. Run this again to wait for them.\n"
                  << "To stop them: " << join(jobs.cancelCommand(), " ") << '\n'
                  << std::flush;
        throw;
    }
    return showEndings(jobs);
}

} // namespace warpwise
