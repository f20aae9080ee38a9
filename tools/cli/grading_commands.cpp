// run, run-NN, check-NN and check.
#include <unistd.h>

#include <stdexcept>

#include <fmt/format.h>

#include "base/shell_words.h"
#include "cli/commands.h"
#include "cli/patched_answer.h"
#include "cli/screen.h"
#include "cli/views.h"
#include "grader/course/lesson_page.h"
#include "grader/json.h"
#include "grader/run.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

std::string afterPass(const Student& student, const Unit& unit, const Report& report, const Style& style) {
    if (report.backend == Backend::gpu) {
        return "  " + style.good("Passed on the GPU.") + " Only a check without BACKEND=gpu counts as progress.\n";
    }
    const Installation& installation = student.installation();
    const std::string text = passWithExplanation(installation, unit, style);
    const std::optional<Unit> next = student.unsolvedAfter(unit);
    if (!next) return text + "\n  Every exercise has passed. Well done!\n";
    return text + "\n  Next: " + installation.shown(next->lessonFolder() / "README.md") + "\n";
}

std::string nextStep(const Student& student, const Unit& unit, const Options& options, const Report& report,
                     const Style& style) {
    if (report.verdict() == Verdict::pass) return "\n" + afterPass(student, unit, report, style);
    if (report.verdict() == Verdict::error)
        return "\n  There is no verdict on your answer: neither a pass nor a fail.\n";

    const std::string which = unit.shortName() + student.installation().courseOption();
    const std::string subject = "-" + which + (options.file.empty() ? "" : " FILE=" + printable(asTyped(options.file)));
    const std::string command = "make check" + subject;
    const std::string hint = "make hint-" + which + " for a nudge";
    if (report.isLab && LessonPage::of(unit).hints.empty())
        return "\n  The task is in " + student.installation().shown(unit.lessonFolder() / "README.md") + ".\n";
    if (report.isUntouched) {
        return fmt::format("\n  The lesson is {}. When you have had a go, {} again.\n  {}.\n",
                           student.installation().shown(unit.lessonFolder() / "README.md"), command, hint);
    }
    const std::string seed = seedOption(report);
    const std::string repeat = seed.empty() ? "" : "; " + command + seed + " repeats this run";
    return "\n  " + hint + repeat + ".\n" + pointerToPicture(report, subject);
}

int checkOne(const Installation& installation, const Options& options) {
    Screen screen;
    const Student student(installation, screen);
    const Style style = Style::of(STDOUT_FILENO);
    std::optional<Unit> unit;
    const Report report = reported(options, screen, [&](const Settings& settings) {
        unit = findUnit(installation.course(), options.lesson);
        if (!settings.nvccFlags.empty() || !settings.arguments.empty() || settings.gpus != 1) {
            throw std::runtime_error(
                "Exercises are graded the same way for everyone: NVCCFLAGS=, ARGS= and GPUS= are for make run.");
        }
        const auto file = options.file.empty() ? std::nullopt : std::optional(sourceFileOf(installation, options.file));
        return student.check(*unit, file, settings);
    });
    screen.write(Stream::out, renderCheck(report, style));
    if (!report.file.empty()) screen.write(Stream::out, nextStep(student, *unit, options, report, style));
    writeJson(options, report);
    return exitStatusOf(report.verdict());
}

std::string summaryOf(const Report& report, const Style& style) {
    if (report.verdict() == Verdict::pass) return style.good("pass ") + "  (" + nameOf(report.backend) + ")";
    std::string reason = split(report.error, '\n')[0];
    if (reason.empty() && !report.findings.empty()) {
        const Finding& first = report.findings[0];
        reason = first.title;
        if (!first.locations.empty())
            reason += fmt::format(" at {}:{}", first.locations[0].file, first.locations[0].line);
    }
    return (report.verdict() == Verdict::fail ? style.bad("FAIL ") : style.caution("error")) + "  " + printable(reason);
}

int checkAll(const Installation& installation, const Options& options) {
    if (!options.file.empty() || !options.json.empty()) {
        throw std::runtime_error("FILE= and JSON= go with one exercise, as in: make check-08 FILE=answer.cu");
    }
    Screen screen;
    const Student student(installation, screen);
    const Style style = Style::of(STDOUT_FILENO);
    Settings settings = settingsFrom(options);
    settings.console = screen.console();

    const Standings standings = student.standings();
    std::vector<std::string> unsolved;
    for (const auto& [unit, standing, tier] : standings) {
        std::string summary = style.faint("not started");
        bool passed = false;
        if (standing != Standing::notStarted) {
            const Report report = student.check(unit, std::nullopt, settings);
            summary = summaryOf(report, style);
            passed = report.verdict() == Verdict::pass;
        }
        if (!passed) unsolved.push_back(unit.shortName());
        screen.write(Stream::out, fmt::format("  {:<24}{}\n", unit.label(), summary));
    }
    const std::string next = unsolved.empty() ? ""
                                              : fmt::format(" Next: make check-{0}, or make hint-{0} for a nudge.",
                                                            unsolved[0] + installation.courseOption());
    screen.write(Stream::out,
                 fmt::format("\n  {} of {} pass.{}\n", standings.size() - unsolved.size(), standings.size(), next));
    return exitStatusOf(unsolved.empty() ? Verdict::pass : Verdict::fail);
}

} // namespace

int runCommand(const Installation& installation, const Options& options) {
    Screen screen;
    Report report = reported(options, screen, [&](const Settings& settings) {
        if (options.lesson.empty() == options.file.empty()) {
            throw std::runtime_error(installation.isInstalled
                                         ? "Name the program's files: warpwise run my.cu"
                                         : "Name either a lesson or a file: make run-08, or make run FILE=my.cu");
        }
        return options.lesson.empty()
                   ? runFiles(installation, sourceFilesOf(installation, options), settings)
                   : runLesson(installation, findUnit(installation.course(), options.lesson), settings);
    });
    if (installation.isInstalled) respell(report, Spelling::options);
    screen.write(Stream::err, renderRun(report, Style::of(STDERR_FILENO)));
    writeJson(options, report);
    return exitStatusOf(report.verdict());
}

int checkCommand(const Installation& installation, const Options& options) {
    return options.lesson.empty() ? checkAll(installation, options) : checkOne(installation, options);
}

} // namespace warpwise
