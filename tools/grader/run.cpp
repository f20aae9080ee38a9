#include "grader/run.h"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "grader/execution.h"
#include "grader/tracing.h"

namespace warpwise {
namespace {

class Run {
public:
    Run(const Installation& installation, const Submission& submission, const Settings& settings, Report& report)
        : submission_(submission),
          settings_(settings),
          report_(report),
          compiler_(installation, submission, settings) {}

    void on(const std::optional<Gpu>& gpu) {
        if (gpu) compiler_.useGpu(*gpu);
        if (settings_.countsCosts || settings_.traces) compiler_.start(Target::costs);
        const Build& build = compiler_.build(gpu ? Target::gpu : Target::findings);
        if (!isRunnable(build)) return;
        if (settings_.console.show) settings_.console.show(Stream::err, build.warnings);

        const off_t inputStart = lseek(settings_.console.input.value_or(-1), 0, SEEK_CUR);
        const Execution execution = execute(jobFor(build), submission_, settings_.console);
        for (const Finding& finding : execution.findings) report_.add(finding);
        report_.exitCode = execution.outcome.exitCode;
        report_.out = execution.outcome.out;
        report_.err = execution.outcome.err;
        report_.launches = execution.log.launches;
        if (execution.log.askedForTime) {
            report_.notes.emplace_back("Times from CUDA events count simulated steps here. They are no GPU's times.");
        }
        if (execution.log.hasTooManyLaunches) {
            report_.notes.emplace_back("Every launch was checked, but only the first 10,000 are listed.");
        }
        if (settings_.countsCosts && !execution.wasCutShort()) countCosts(inputStart);
        if (settings_.traces) traceMain(report_, compiler_, allowanceForRun(settings_), settings_);
    }

private:
    bool isRunnable(const Build& build) {
        for (Finding problem : build.problems) {
            // Outside an exercise, such a program is not wrong: it is beyond the simulator.
            if (build.needsNewerGpu) problem.kind = FindingKind::unsupported;
            report_.add(problem);
        }
        return build.problems.empty();
    }

    Job jobFor(const Build& build) const {
        Job job{{build.program()}, build, allowanceForRun(settings_)};
        job.arguments.insert(job.arguments.end(), settings_.arguments.begin(), settings_.arguments.end());
        job.isInteractive = true;
        job.inUsersFolder = !submission_.sandbox().confines();
        return job;
    }

    void countCosts(off_t inputStart) {
        const Build& build = compiler_.build(Target::costs);
        if (!isRunnable(build)) return;

        // The second run shows nothing, and can have the same input only if that was a file.
        Console console{.input = std::nullopt, .isTerminal = false, .show = {}, .progress = settings_.console.progress};
        if (inputStart >= 0 && lseek(*settings_.console.input, inputStart, SEEK_SET) >= 0) {
            console.input = settings_.console.input;
        }
        const Execution execution = execute(jobFor(build), submission_, console);
        if (execution.wasCutShort()) {
            for (const Finding& finding : execution.findings) report_.add(finding);
            return;
        }
        const auto isSame = [](const Launch& a, const Launch& b) {
            return a.kernel == b.kernel && a.grid == b.grid && a.block == b.block;
        };
        if (!std::ranges::equal(report_.launches, execution.log.launches, isSame)) {
            report_.notes.emplace_back(
                "Costs come from a second run, which made other launches than the first. If the program reads input, "
                "give it a file: make run ... < input.txt");
        }
        report_.launches = execution.log.launches;
    }

    const Submission& submission_;
    const Settings& settings_;
    Report& report_;
    Compiler compiler_;
};

void run(const Installation& installation, const fs::path& file, const Settings& settings, bool needsManagedMemory,
         Report& report) {
    report.file = installation.shown(file);
    report.confinement = settings.confinement.level;
    report.backend = settings.backend.value_or(Backend::sim);
    if (settings.countsCosts && settings.backend == Backend::gpu) {
        throw std::runtime_error("The simulator counts the costs, so COST=1 does not go with BACKEND=gpu.");
    }
    const Submission submission(installation, file, settings.confinement);
    if (submission.problem()) return report.add(*submission.problem());

    const std::optional<Gpu> gpu =
        chooseGpu(installation, settings.countsCosts ? Backend::sim : settings.backend, needsManagedMemory, report);
    if (gpu) report.backend = Backend::gpu;
    Run(installation, submission, settings, report).on(gpu);
}

} // namespace

Report runFile(const Installation& installation, const fs::path& file, const Settings& settings) {
    return reportOf([&](Report& report) { run(installation, file, settings, false, report); });
}

Report runLesson(const Installation& installation, const Unit& unit, const Settings& settings) {
    return reportOf([&](Report& report) {
        report.lesson = unit.label();
        const Lesson lesson = loadLesson(unit.lessonFolder());
        Settings adjusted = settings;
        const auto variant = std::ranges::find(lesson.variants, settings.nvccFlags, &Variant::flags);
        if (variant != lesson.variants.end()) {
            report.shownOnPurpose = variant->shows;
            if (!variant->runsOnGpu && !settings.backend) adjusted.backend = Backend::sim;
        }
        run(installation, lesson.program, adjusted, lesson.usesManagedMemory, report);
    });
}

} // namespace warpwise
