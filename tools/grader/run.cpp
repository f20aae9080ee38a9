#include "grader/run.h"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "grader/execution.h"
#include "grader/tracing.h"

namespace warpwise {
namespace {

/// Whoever has a GPU should not wait long for the simulator.
constexpr double secondsOfACheck = 10;

/// It gave up by itself, saying or asking something first, before any work and with no call refused: it wants other
/// arguments, or other hardware.
bool hasDeclined(const Execution& execution) {
    const auto& [outcome, log, findings, sources] = execution;
    const bool hasWorked = !log.launches.empty() || std::ranges::any_of(log.hostCounts, [](const auto& count) {
        return count.first.starts_with("bytes.") || count.first.starts_with("calls.cublas") ||
               count.first == "refusals";
    });
    const bool hasAsked =
        std::ranges::any_of(log.hostCounts, [](const auto& count) { return count.first.starts_with("calls."); });
    return outcome.exitCode != 0 && outcome.exitCode < 128 && outcome.exceeded == Exceeded::nothing &&
           !log.stoppedProgram && findings.size() == 1 && findings[0].kind == FindingKind::crash && !hasWorked &&
           (hasAsked || !outcome.out.empty() || !outcome.err.empty());
}

std::string wordsForDeclining(const Execution& execution) {
    return fmt::format("The program exited with status {} before it gave the GPU any work, so there was nothing to "
                       "check. Does it need arguments (ARGS=){}?",
                       execution.outcome.exitCode,
                       execution.log.hostCounts.contains("calls.cudaGetDeviceCount")
                           ? ", another GPU (GPU=) or more of them (GPUS=2)"
                           : "");
}

class Run {
public:
    Run(const Installation& installation, const Submission& submission, const Settings& settings, Report& report)
        : submission_(submission),
          settings_(settings),
          report_(report),
          compiler_(installation, submission, settings) {}

    void on(const std::optional<Gpu>& gpu) {
        if (gpu) compiler_.useGpu(*gpu);
        const bool checksFirst = gpu && !settings_.backend;
        if (checksFirst) compiler_.start(Target::findings);
        if (settings_.countsCosts || settings_.traces) compiler_.start(Target::costs);
        const Build& build = compiler_.build(gpu ? Target::gpu : Target::findings);
        if (!isRunnable(build, report_)) return;
        if (settings_.console.show) settings_.console.show(Stream::err, build.warnings);
        for (const Finding& caution : build.cautions) report_.add(caution);
        if (checksFirst && !checkOnSimulator()) return;

        const Execution execution = execute(jobFor(build), submission_, settings_.console);
        if (!gpu && hasDeclined(execution)) report_.error = wordsForDeclining(execution);
        else add(execution.findings);
        report_.exitCode = execution.outcome.exitCode;
        report_.out = execution.outcome.out;
        report_.err = execution.outcome.err;
        if (!gpu) report_.launches = execution.log.launches;
        if (execution.log.askedForTime) {
            report_.notes.emplace_back(fmt::format(
                "Times from CUDA events are estimates for the {} here. make profile says what limits each launch.",
                simulatedGpu(settings_).name));
        }
        if (execution.log.hasTooManyLaunches) {
            report_.notes.emplace_back("Every launch was checked, but only the first 10,000 are listed.");
        }
        if (settings_.countsCosts && !execution.wasCutShort() && report_.error.empty()) countCosts();
        if (settings_.traces) traceMain(report_, compiler_, allowanceForRun(settings_), settings_);
    }

private:
    void add(const std::vector<Finding>& findings) {
        for (const Finding& finding : findings) addOutsideExercise(report_, finding);
    }

    /// A second run can have the same input only if that is a file.
    bool rewindInput() const { return inputStart_ >= 0 && lseek(*settings_.console.input, inputStart_, SEEK_SET) >= 0; }

    Execution executeUnseen(const Job& job) const {
        const Console console{.input = rewindInput() ? settings_.console.input : std::nullopt,
                              .isTerminal = false,
                              .show = {},
                              .progress = settings_.console.progress};
        Execution execution = execute(job, submission_, console);
        rewindInput();
        return execution;
    }

    bool needsInputThatComesOnce() const {
        return settings_.console.input && !rewindInput() &&
               std::ranges::any_of(std::array{"scanf", "std::cin", "cin >>", "cin>>", "(cin", "stdin", "getchar"},
                                   [&](const char* name) { return contains(submission_.text(), name); });
    }

    /// False if the program may never end, which a GPU cannot always be rescued from.
    bool checkOnSimulator() {
        const Build& build = compiler_.build(Target::findings);
        if (!build.problems.empty() || needsInputThatComesOnce()) {
            report_.notes.push_back("This run was not checked for the mistakes that a GPU hides. " +
                                    (build.problems.empty()
                                         ? "The simulator needs the same input, so give it as a file: "
                                           "make run ... < input.txt"
                                         : "The simulator cannot build it: " + build.problems[0].message));
            return true;
        }
        Job job = jobFor(build);
        job.allowance.limits.seconds = settings_.seconds.value_or(secondsOfACheck);
        const Execution checked = executeUnseen(job);
        report_.launches = checked.log.launches;
        bool isWhole = true;
        for (const Finding& finding : checked.findings) {
            if (isStoppedByALimit(finding) || finding.kind == FindingKind::unsupported) {
                report_.notes.push_back(
                    fmt::format("This run was {} checked in full. {}{}",
                                isStoppedByALimit(finding) ? "too large to be" : "not", finding.message,
                                finding.stop != Stop::none ? " TIMEOUT=seconds lets the simulator go further." : ""));
                isWhole = false;
            } else if (finding.kind != FindingKind::crash || !finding.locations.empty()) {
                report_.add(finding); // How the program ends is for the GPU's run to say.
            }
        }
        if (isWhole) report_.backend = Backend::both;
        if (!hasKind(report_.findings, FindingKind::hang) && !hasKind(report_.findings, FindingKind::barrierDivergence))
            return true;
        report_.backend = Backend::sim;
        report_.exitCode = checked.outcome.exitCode;
        report_.out = checked.outcome.out;
        if (settings_.console.show) settings_.console.show(Stream::out, report_.out);
        report_.notes.emplace_back(
            "It may never end on a GPU, so it ran only on the simulator. BACKEND=gpu runs it there.");
        return false;
    }

    Job jobFor(const Build& build) const {
        Job job{{build.program()}, build, allowanceForRun(settings_)};
        job.arguments.insert(job.arguments.end(), settings_.arguments.begin(), settings_.arguments.end());
        job.isInteractive = true;
        job.inUsersFolder = !submission_.sandbox().confines();
        return job;
    }

    void countCosts() {
        const Build& build = compiler_.build(Target::costs);
        if (!isRunnable(build, report_)) return;
        const Execution execution = executeUnseen(jobFor(build));
        if (execution.wasCutShort()) return add(execution.findings);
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
    const off_t inputStart_ = lseek(settings_.console.input.value_or(-1), 0, SEEK_CUR);
    Compiler compiler_;
};

void run(const Installation& installation, const Paths& files, const Settings& settings, bool needsManagedMemory,
         Report& report) {
    report.file = installation.shown(files.at(0));
    report.confinement = settings.confinement.level;
    report.backend = settings.backend.value_or(Backend::sim);
    if (settings.countsCosts && settings.backend == Backend::gpu) {
        throw std::runtime_error("The simulator counts the costs, so COST=1 does not go with BACKEND=gpu.");
    }
    const Submission submission(installation, files, settings.confinement);
    if (submission.problem()) return report.add(*submission.problem());

    const std::optional<Gpu> gpu =
        chooseGpu(installation, settings.countsCosts ? Backend::sim : settings.backend, needsManagedMemory, report);
    if (gpu) report.backend = Backend::gpu;
    Settings adjusted = settings;
    if (gpu && settings.gpu.empty() && !architectureIn(settings.nvccFlags))
        adjusted.gpu = device::profileFor(gpu->capability).name;
    const Report before = report;
    Run(installation, submission, adjusted, report).on(gpu);
    if (!gpu || settings.backend || !lacksSimulatedInstructions(*gpu, settings) ||
        !hasKind(report.findings, FindingKind::compileError))
        return;

    adjusted = settings;
    adjusted.backend = Backend::sim;
    report = before;
    run(installation, files, adjusted, needsManagedMemory, report);
    if (!hasKind(report.findings, FindingKind::compileError)) report.notes.push_back(noteOnUnsuitedGpu(*gpu));
}

} // namespace

bool isStoppedByALimit(const Finding& finding) {
    return finding.kind == FindingKind::limit || (finding.kind == FindingKind::hang && finding.stop != Stop::none);
}

void addOutsideExercise(Report& report, Finding finding) {
    if (isStoppedByALimit(finding)) {
        finding.kind = FindingKind::limit;
        report.isUnfinished = true;
    }
    report.add(finding);
}

bool isRunnable(const Build& build, Report& report) {
    for (Finding problem : build.problems) {
        if (build.needsNewerGpu) problem.kind = FindingKind::unsupported;
        addOutsideExercise(report, problem);
    }
    return build.problems.empty();
}

Report runFile(const Installation& installation, const fs::path& file, const Settings& settings) {
    return runFiles(installation, {file}, settings);
}

Report runFiles(const Installation& installation, const std::vector<fs::path>& files, const Settings& settings) {
    return reportOf([&](Report& report) { run(installation, files, settings, false, report); });
}

Report runLesson(const Installation& installation, const Unit& unit, const Settings& settings) {
    return reportOf([&](Report& report) {
        report.lesson = unit.label();
        if (!fs::exists(unit.lessonFolder() / "lesson.toml")) refuseLab(unit, "run");
        const Lesson lesson = loadLesson(unit.lessonFolder());
        Settings adjusted = settings;
        const auto variant = std::ranges::find(lesson.variants, settings.nvccFlags, &Variant::flags);
        if (variant != lesson.variants.end()) {
            report.shownOnPurpose = variant->shows;
            if (!variant->runsOnGpu && !settings.backend) adjusted.backend = Backend::sim;
        }
        run(installation, {lesson.program}, adjusted, lesson.usesManagedMemory, report);
    });
}

} // namespace warpwise
