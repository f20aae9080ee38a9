#include "classroom/grading/marking.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

#include <fmt/format.h>

#include "classroom/grading/digest.h"
#include "grader/check.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

unsigned seedFor(const AssignedExercise& exercise, const fs::path& file, const std::string& secret) {
    const std::string answer = digestsOfFolders({fs::absolute(file).parent_path()})[0];
    const std::string digest = digestsOfTexts({join({secret, exercise.unit.name, answer}, "\n")})[0];
    return std::stoul(digest.substr(0, 8), nullptr, 16);
}

/// The grader's own limits give other findings, so these deaths come from outside, such as a machine short of memory.
bool wasKilled(const Report& report) {
    return std::ranges::any_of(report.findings, [](const Finding& finding) {
        return finding.kind == "crash" && std::ranges::any_of(std::array{SIGKILL, SIGTERM}, [&](int signal) {
                   return contains(finding.message, fmt::format("ended with {}.", strsignal(signal))) ||
                          contains(finding.message, fmt::format("status {}.", 128 + signal));
               });
    });
}

/// Without the random part of a scratch folder's name, so that the same fault reads the same each time.
std::string withoutScratchNames(std::string text) {
    constexpr std::string_view prefix = "/warpwise-";
    constexpr std::size_t length = prefix.size() + 6;
    for (std::size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1)) {
        if (at + length < text.size() && text[at + length] == '/') text.replace(at, length, "/scratch");
    }
    return text;
}

Report forStudent(Report report) {
    const fs::path file = report.file;
    const auto tidy = [&](std::string& text) {
        if (file.has_parent_path()) text = replaceAll(text, file.parent_path().string() + "/", "");
        text = withoutScratchNames(text);
    };
    for (Finding& finding : report.findings) {
        // A crash quotes standard error, where a program can copy the trial's inputs.
        if (finding.kind == "crash" && !finding.trial.empty()) finding.excerpt.clear();
        tidy(finding.message);
        std::ranges::for_each(finding.excerpt, tidy);
    }
    tidy(report.error);
    report.file = file.filename();
    return report;
}

bool ran(const Report& report, Stage stage) {
    return std::ranges::count(report.steps, stage, &Step::stage) > 0;
}

bool passed(const Report& report, Stage stage) {
    return ran(report, stage) &&
           std::ranges::none_of(report.steps, [&](const Step& step) { return step.stage == stage && !step.passed; });
}

std::set<std::string> kindsOfError(const Report& report, bool inTrials) {
    std::set<std::string> kinds;
    for (const Finding& finding : report.findings) {
        if (finding.severity == Severity::error && finding.trial.empty() != inTrials) kinds.insert(finding.kind);
    }
    return kinds;
}

} // namespace

Report gradeAnswer(const Installation& installation, const Assignment& assignment, const AssignedExercise& exercise,
                   const fs::path& file, const std::string& secret, Settings settings) {
    settings.backend = Backend::sim;
    settings.seed = seedFor(exercise, file, secret);
    if (!settings.seconds) settings.seconds = assignment.seconds;
    Report report = checkExercise(installation, exercise.unit, file, settings);
    if (wasKilled(report)) report = checkExercise(installation, exercise.unit, file, settings);
    return forStudent(std::move(report));
}

Earned stagesEarned(const Report& report) {
    const Verdict verdict = report.verdict();
    if (verdict == Verdict::pass) return Earned::everything();
    if (verdict == Verdict::error || report.isUntouched || !passed(report, Stage::compiles)) return {};

    const bool isOnlyCostly = kindsOfError(report, true) == std::set<std::string>{"over-budget"};
    const bool output = passed(report, Stage::output) && !kindsOfError(report, false).contains("requirement");
    const bool trials = ran(report, Stage::trials) ? passed(report, Stage::trials) || isOnlyCostly : output;
    // A failure that belongs to no step, such as too many launches, is a mistake of main's run.
    const bool clean = passed(report, Stage::clean) && !std::ranges::all_of(report.steps, &Step::passed);

    std::set<Criterion> earned = {Criterion::compiles};
    if (output) earned.insert(Criterion::output);
    if (trials) earned.insert(Criterion::trials);
    if (output && trials && clean) earned.insert(Criterion::clean);
    if (output && trials && passed(report, Stage::requirements) && !isOnlyCostly)
        earned.insert(Criterion::requirements);
    if (trials) earned.insert(Criterion::method);
    return {earned};
}

std::optional<double> pointsFor(const AssignedExercise& exercise, const Report& report) {
    if (report.verdict() == Verdict::error) return std::nullopt;
    return pointsFor(exercise, stagesEarned(report));
}

double pointsFor(const AssignedExercise& exercise, const Earned& earned) {
    double percent = 0;
    bool lostCredit = false;
    for (const auto& [stage, share] : exercise.credit) {
        percent += earned.criteria.contains(stage) ? share : 0;
        lostCredit = lostCredit || (share > 0 && !earned.criteria.contains(stage));
    }
    if (!lostCredit) return exercise.points;
    // Rounding must not make up for a lost step.
    return std::min(roundedMark(exercise.points * percent / 100), std::max(0.0, roundedMark(exercise.points - 0.01)));
}

std::string feedbackOn(const AssignedExercise& exercise, const Report& report) {
    const bool isGraded = report.verdict() != Verdict::error;
    return findingsFor(report) + "\n" +
           (isGraded ? creditTable(exercise, stagesEarned(report))
                     : "  Not graded: the grader could not reach a verdict. This is not a mark of 0.\n");
}

std::string findingsFor(const Report& report) {
    return renderCheck(forStudent(report), Style());
}

std::string creditTable(const AssignedExercise& exercise, const Earned& earned) {
    const auto row = [](double points, double most, const std::string& title) {
        return fmt::format("  {:>6} of {:<5} {}\n", markText(points), markText(most), title);
    };
    std::string table = "  Credit:\n";
    for (const auto& [stage, share] : exercise.credit) {
        const double worth = exercise.points * share / 100;
        if (share > 0) table += row(earned.criteria.contains(stage) ? worth : 0, worth, meaningOf(stage));
    }
    return table + row(pointsFor(exercise, earned), exercise.points, "in all");
}

double roundedMark(double points) {
    // The nudge makes 1.005, which binary stores as a little less, round up as it does on paper.
    return std::round(points * 100 + 1e-7) / 100;
}

std::string markText(double points) {
    std::string text = fmt::format("{:.2f}", roundedMark(points));
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

} // namespace warpwise
