// profile and profile-NN: how long each launch would take, and why. docs/profile.md describes it.
#include <unistd.h>

#include <stdexcept>

#include <fmt/format.h>

#include "base/safe_files.h"
#include "cli/commands.h"
#include "cli/patched_answer.h"
#include "cli/screen.h"
#include "grader/json.h"
#include "grader/profile/page.h"
#include "grader/profile/profile.h"
#include "grader/profile/wording.h"

namespace warpwise {
namespace {

/// An exercise that has not been started has nothing to time.
Report profileOfUnit(const Installation& installation, const Unit& unit, Settings settings) {
    refuseLab(unit, "profile");
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    const bool takesLesson = isUntouched(exercise) && fs::exists(unit.lessonFolder() / "lesson.toml");
    if (unit.usesManagedMemory() && !settings.backend) settings.backend = Backend::sim;
    Report report =
        profileFiles(installation, {takesLesson ? loadLesson(unit.lessonFolder()).program : exercise.file}, settings);
    report.lesson = unit.label();
    if (takesLesson)
        report.notes.emplace_back(
            "This is the lesson's program. Once you have started the exercise, it is your answer that is profiled.");
    return report;
}

/// As JSON: an earlier run's report, or that of another program under the same settings.
std::string runToCompare(const Installation& installation, const Options& options, Settings settings) {
    std::error_code absent;
    if (!fs::is_regular_file(options.against, absent))
        throw std::runtime_error("AGAINST=" + options.against + " is no file.");
    if (fs::path(options.against).extension() != ".cu") {
        std::string json = readFile(options.against);
        if (isProfile(json)) return json;
        throw std::runtime_error("AGAINST=" + options.against +
                                 " is neither a .cu file nor a report that make profile wrote with JSON=.");
    }
    settings.console = {.input = {}, .show = {}, .progress = settings.console.progress};
    const Report report = profileFiles(installation, {sourceFileOf(installation, options.against)}, settings);
    if (report.verdict() == Verdict::pass && !report.timeline.empty()) return renderJson(report);
    throw std::runtime_error(
        fmt::format("AGAINST={0} gave no profile. make profile FILE={0} says why.", options.against));
}

double kernelTimeOf(const Report& report) {
    double sum = 0;
    for (const Launch& launch : report.launches) sum += launch.estimate.figures.microseconds;
    return sum;
}

fs::path writePage(const Installation& installation, const Options& options, const Report& report,
                   std::vector<std::string> runs) {
    fs::path page = pageFileFor(installation.state / "profile", options, report);
    if (kernelTimeOf(report) == 0 || report.timeline.empty()) {
        std::error_code absent; // An earlier page would now mislead.
        fs::remove(page, absent);
        return {};
    }
    runs.push_back(renderJson(report));
    const fs::path web = installation.root / "tools/web";
    replaceFile(fs::absolute(page),
                profilePage(runs, readFile(web / "viewer/base.css") + readFile(web / "profile/profile.css")));
    return page;
}

} // namespace

int profileCommand(const Installation& installation, const Options& options) {
    refuseToOverwritePage(options, profileSignature, "make profile");
    Screen screen;
    std::vector<std::string> others;
    // It is read first, since JSON= may name the same file.
    if (!options.against.empty()) others.push_back(runToCompare(installation, options, settingsFrom(options)));
    Report report = reported(options, screen, [&](const Settings& settings) {
        if (options.lesson.empty() == options.file.empty()) {
            throw std::runtime_error(
                installation.isInstalled
                    ? "Name the program's files: warpwise profile my.cu"
                    : "Name either an exercise or a file: make profile-28, or make profile FILE=my.cu");
        }
        return options.lesson.empty()
                   ? profileFiles(installation, sourceFilesOf(installation, options), settings)
                   : profileOfUnit(installation, findUnit(installation.course(), options.lesson), settings);
    });
    if (installation.isInstalled) respell(report, Spelling::options);
    const fs::path page = report.file.empty() ? fs::path() : writePage(installation, options, report, others);
    screen.write(Stream::out,
                 renderProfile(report, page.empty() ? "" : installation.shown(page), Style::of(STDOUT_FILENO)));
    writeJson(options, report);
    return exitStatusOf(report.verdict());
}

} // namespace warpwise
