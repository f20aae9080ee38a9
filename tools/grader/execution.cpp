#include "grader/execution.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>
#include <utility>

#include "base/cores.h"
#include "base/safe_files.h"
#include "report/engine_settings.h"

namespace warpwise {
namespace {

/// After one of these the simulator ends the program itself, so the exit status says nothing more.
constexpr std::array fatalKinds = {FindingKind::hang, FindingKind::unsupported, FindingKind::crash,
                                   FindingKind::overBudget, FindingKind::devicePointerOnHost};
constexpr double secondsBeforeProgress = 2;

struct Death {
    const char* what;
    const char* advice;
};

const std::map<int, Death> deaths = {
    {SIGSEGV, {"a segmentation fault", "Does host code follow a null, freed or device pointer, or overrun an array?"}},
    {SIGBUS, {"a bus error", "Does host code follow a bad pointer, or touch managed memory while a kernel runs?"}},
    {SIGABRT, {"an abort", "Did an assertion fail, or was an exception never caught?"}},
    {SIGFPE, {"an arithmetic fault", "Is an integer divided by zero?"}},
    {SIGILL, {"an illegal instruction", "Does a function end without returning its value?"}},
};

std::vector<std::string> lastLines(const std::string& text) {
    constexpr std::size_t bytesShown = 600;
    return linesOf(std::string_view(text).substr(text.size() - std::min(text.size(), bytesShown)));
}

Finding exceeding(Exceeded limit, const Limits& limits) {
    const auto tooMuch = [](const char* title, const char* verb, std::size_t bytes, const char* advice) {
        return Finding{FindingKind::limit, title,
                       fmt::format("The program {} more than {} MiB.", verb, bytes / mebibyte), advice};
    };
    switch (limit) {
        case Exceeded::time:
            return {FindingKind::hang, "out of time",
                    fmt::format("The program was still running after {:g} s.", limits.seconds),
                    "Is there a loop or a wait that never ends? If it is only slow, TIMEOUT=seconds gives it longer."};
        case Exceeded::output:
            return tooMuch("too much output", "printed", limits.outputBytes, "Does a loop that prints ever end?");
        case Exceeded::memory:
            return tooMuch("too much memory", "used", limits.memoryBytes, "Is a size wrong, or does a loop allocate?");
        case Exceeded::fileSize:
            return tooMuch("file too large", "wrote a file of", limits.fileBytes, "Does a loop that writes ever end?");
        case Exceeded::disk:
            return tooMuch("too many files", "filled its folder with", limits.diskBytes, "Does it need files at all?");
        default:
            return {FindingKind::limit, "too many processes",
                    fmt::format("The program started more than {} processes.", limits.processes)};
    }
}

std::optional<Finding> endingOf(const Execution& execution, const Job& job) {
    const Outcome& outcome = execution.outcome;
    const bool explained =
        std::ranges::any_of(fatalKinds, [&](FindingKind kind) { return hasKind(execution.findings, kind); });
    if (outcome.exceeded == Exceeded::time && explained) return std::nullopt;
    if (outcome.exceeded != Exceeded::nothing) return exceeding(outcome.exceeded, job.allowance.limits);
    if (outcome.exitCode == 0 || (execution.log.stoppedProgram && hasErrors(execution.findings)) ||
        (explained && outcome.signal != 0))
        return std::nullopt;

    Finding finding{FindingKind::crash, "the program failed",
                    fmt::format("It exited with status {}.", outcome.exitCode)};
    if (outcome.signal != 0) {
        const auto known = deaths.find(outcome.signal);
        const Death death = known != deaths.end() ? known->second : Death{strsignal(outcome.signal), ""};
        finding = {FindingKind::crash, "the program crashed", fmt::format("It ended with {}.", death.what),
                   death.advice};
    }
    // The grader's own limits were dealt with above. A sandbox passes a signal on as an exit status.
    if (outcome.exitCode == 128 + SIGKILL || outcome.exitCode == 128 + SIGTERM) finding.stop = Stop::kill;
    if (!job.isInteractive) finding.excerpt = lastLines(outcome.err);
    return finding;
}

EngineSettings engineSettingsFor(const Job& job, const Submission& submission) {
    EngineSettings engine;
    engine.logDescriptor = logDescriptor;
    engine.gpu = job.allowance.gpu;
    engine.gpus = job.allowance.gpus;
    engine.program = job.arguments.at(0);
    engine.resourcesPath = resourcesFileOf(submission);
    engine.optimisedPtxPath = optimisedPtxOf(submission);
    engine.profiles = job.instrumentation == Instrumentation::profile;
    engine.countsCosts = job.build.target == Target::costs;
    engine.traces = job.instrumentation == Instrumentation::trace;
    engine.recordsWriters = job.instrumentation == Instrumentation::writers;
    engine.sparesCopyKernels = job.instrumentation == Instrumentation::perturbComputed;
    engine.perturbsResults = job.instrumentation == Instrumentation::perturbResults || engine.sparesCopyKernels;
    if (job.instrumentation == Instrumentation::perturbCopies) engine.perturbsCopiesFrom = bulkBytes;
    engine.stepScale = job.allowance.stepScale;
    engine.dropsProducts = job.instrumentation == Instrumentation::dropProducts;
    engine.runsBackwards = job.runsBackwards;
    engine.multiprocessors = job.device.sms;
    engine.threadsPerMultiprocessor = job.device.threadsPerSm;
    // Trials are too short to gain from more, and a class's grading already has a use for every core.
    if (job.isInteractive) engine.cores = usableCores();

    // An answer runs the kernels that were compiled from it, and cannot pass its own lines off as a library's.
    const bool isGraded = job.allowance.steps.has_value();
    if (isGraded) engine.mostSteps = static_cast<std::uint64_t>(*job.allowance.steps);
    if (isGraded || job.build.borrowsHostCode()) engine.ptxPath = join(job.build.ptxFiles(), "\n");
    engine.trustsLibraries = !isGraded || !submission.canRenameItsLines();
    return engine;
}

Command plainCommandFor(const Job& job, const std::string& log, const Submission& submission, const Console& console) {
    Command command{.arguments = job.arguments, .limits = job.allowance.limits};
    if (job.instrumentation == Instrumentation::profile) command.environment["WARPWISE_PROFILING"] = "1";
    if (job.hasFixedDate) command.environment["WARPWISE_FIXED_DATE"] = "1";
    if (!job.inUsersFolder) {
        command.folder = workFolderOf(submission);
        std::error_code undeletable; // One run must leave nothing for the next.
        fs::remove_all(command.folder, undeletable);
        fs::create_directories(command.folder);
        for (const auto& [name, file] : job.dataFiles) {
            fs::create_directories((command.folder / name).parent_path());
            writeFile(command.folder / name, readFile(file));
        }
    }
    if (job.isInteractive) {
        command.input = console.input;
        command.lineBuffered = console.isTerminal;
        command.onOutput = console.show;
    }
    if (console.progress) {
        command.onTick = [&console, &job, &log](double seconds) {
            if (seconds < secondsBeforeProgress) return;
            const std::string kernel = parseLog(log).progress;
            console.progress(fmt::format("Running for {:.0f} of at most {:g} s{}", seconds,
                                         job.allowance.limits.seconds, kernel.empty() ? "" : ": " + kernel));
        };
    }
    return command;
}

void requireStarted(const Outcome& outcome) {
    const bool neverStarted = contains(outcome.err, "error while loading shared libraries") ||
                              outcome.err.starts_with("warpwise-jail: ") ||
                              outcome.err.starts_with("warpwise-engine: ");
    if (outcome.exitCode == 127 && neverStarted)
        throw std::runtime_error("The program could not be loaded: " + trim(outcome.err));
}

/// The process that was watched is the engine, which says how the program ended.
void takeEndingFromLog(Execution& execution) {
    Outcome& outcome = execution.outcome;
    const SimulatorLog& log = execution.log;
    if (!log.failure.empty()) throw std::runtime_error("The simulator failed: " + log.failure);
    if (log.isWhole) {
        outcome.signal = log.signal;
        if (log.signal == SIGXFSZ && outcome.exceeded == Exceeded::nothing) outcome.exceeded = Exceeded::fileSize;
    } else if (outcome.exceeded == Exceeded::nothing && outcome.signal != SIGKILL && outcome.signal != SIGTERM) {
        throw std::runtime_error(
            fmt::format("The simulator failed: it ended early, with status {}.", outcome.exitCode));
    }
}

} // namespace

bool Execution::wasCutShort() const {
    return outcome.exceeded != Exceeded::nothing || hasKind(findings, FindingKind::hang) ||
           hasKind(findings, FindingKind::unsupported) || hasKind(findings, FindingKind::overBudget);
}

fs::path workFolderOf(const Submission& submission) {
    return submission.scratch() / "work";
}

Command commandFor(const Job& job, const Submission& submission, const Console& console, std::string& log) {
    if (!job.resultFile.empty()) {
        fs::remove(job.resultFile);
        writeFile(job.resultFile, "");
    }
    Command command = plainCommandFor(job, log, submission, console);
    if (job.build.target == Target::gpu) return command;
    engineSettingsFor(job, submission).addTo(command.environment);
    command.onLog = [&log](std::string_view bytes) { log += bytes; };
    return command;
}

Execution execute(const Job& job, const Submission& submission, const Console& console) {
    std::string log;
    Command command = commandFor(job, submission, console, log);
    OpenFile input;
    if (!job.input.empty()) {
        // A copy, since a descriptor would lead a confined program to the original.
        const fs::path copy = submission.scratch() / "input";
        writeFile(copy, readFile(job.input));
        input.reset(std::fopen(copy.c_str(), "re"));
        if (!input) throw std::system_error(errno, std::generic_category(), "Could not read " + copy.string());
        command.input = fileno(input.get());
    }
    Outcome outcome = submission.sandbox().runProgram(
        std::move(command), job.resultFile.empty() ? Sandbox::Paths{} : Sandbox::Paths{job.resultFile},
        job.build.target != Target::gpu ? job.build.engine : fs::path());
    return executionOf(job, submission, std::move(outcome), log);
}

Execution executionOf(const Job& job, const Submission& submission, Outcome outcome, std::string_view log) {
    Execution execution{std::move(outcome), parseLog(log), {}};
    requireStarted(execution.outcome);
    if (job.build.target != Target::gpu) takeEndingFromLog(execution);

    for (Launch& launch : execution.log.launches) {
        for (LineCost& line : launch.lines) line.location = submission.locate({line.location})[0];
        for (Estimate::Line& line : launch.estimate.lines) {
            const std::string path = std::exchange(line.location, submission.locate({line.location})[0]).file;
            if (!execution.sources.contains(line.location.file))
                execution.sources[line.location.file] = submission.linesOfFile(path);
        }
    }
    execution.findings = execution.log.findings;
    for (Finding& finding : execution.findings) {
        finding.locations = submission.locate(finding.locations);
        finding.message = submission.inOwnTerms(finding.message);
    }
    if (const auto ending = endingOf(execution, job)) execution.findings.push_back(*ending);
    for (Finding& finding : execution.findings) {
        if (finding.kind == FindingKind::hang && execution.outcome.exceeded == Exceeded::time)
            finding.stop = std::max(finding.stop, Stop::clock);
    }
    return execution;
}

} // namespace warpwise
