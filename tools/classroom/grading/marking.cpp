#include "classroom/grading/marking.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "classroom/spelling.h"
#include "grader/terminal.h"
#include "grader/tiers.h"

namespace warpwise {
namespace {

/// Without the random part of a scratch folder's name, so that the same fault reads the same each time.
std::string withoutScratchNames(std::string text) {
    constexpr std::string_view prefix = "/warpwise-";
    constexpr std::size_t length = prefix.size() + 6;
    for (std::size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1)) {
        if (at + length < text.size() && text[at + length] == '/') text.replace(at, length, "/scratch");
    }
    return text;
}

/// Rounding must not make up for a lost part.
double shareOfPoints(double points, double share) {
    return share >= 1 ? points : std::min(roundedMark(points * share), std::max(0.0, roundedMark(points - 0.01)));
}

double tidyShareOf(const AssignedExercise& exercise) {
    return exercise.credit.contains(Criterion::tidy) ? exercise.credit.at(Criterion::tidy) / 100 : 0;
}

double visibleShareOf(const AssignedExercise& exercise, const Earned& earned) {
    if (earned.cases)
        return earned.cases->share() * (earned.criteria.contains(Criterion::tidy) ? 1 : 1 - tidyShareOf(exercise));
    const auto isLost = [&](const auto& part) { return part.second > 0 && !earned.criteria.contains(part.first); };
    return std::ranges::none_of(exercise.credit, isLost) ? 1 : percentFor(exercise.credit, earned) / 100;
}

double speedPointsFor(const AssignedExercise& exercise, const Earned& earned) {
    const Tier tier = earned.costOverPar ? tierFor(*earned.costOverPar) : Tier::passes;
    return tier == Tier::best ? exercise.speed : tier == Tier::good ? exercise.speedIfGood : 0;
}

std::string reasonFor(Criterion criterion, const Earned& earned) {
    constexpr std::size_t indent = 20;
    return earned.reasons.contains(criterion) ? paragraph(shortened(earned.reasons.at(criterion), 600), indent) : "";
}

std::string rowsForCriteria(const AssignedExercise& exercise, const Earned& earned) {
    std::string rows;
    for (const auto& [criterion, share] : exercise.credit) {
        const double worth = exercise.visiblePoints() * share / 100;
        if (share > 0) rows += creditRow(earned.criteria.contains(criterion) ? worth : 0, worth, meaningOf(criterion));
        if (share > 0 || percentFor(exercise.credit, earned) == 0) rows += reasonFor(criterion, earned);
    }
    return rows;
}

std::string rowsForCases(const AssignedExercise& exercise, const Earned& earned, const Tally& cases) {
    const double most = exercise.visiblePoints();
    const double won = shareOfPoints(most, cases.share());
    const std::string count = cases.total == 0 ? "" : fmt::format(": {:g} of {}", cases.passed, cases.total);
    std::string rows = creditRow(won, most, "passes the cases" + count) + reasonFor(Criterion::method, earned);
    if (cases.passed == 0 || earned.criteria.contains(Criterion::tidy)) return rows;
    const double lost = won - shareOfPoints(most, visibleShareOf(exercise, earned));
    return rows + fmt::format("  {:>6} {:8} for a leak, or stray output\n", "-" + markText(lost), "") +
           reasonFor(Criterion::tidy, earned);
}

} // namespace

Graded forStudent(Graded graded) {
    const fs::path file = graded.report.file;
    const auto tidy = [&](std::string& text) {
        if (file.has_parent_path()) text = replaceAll(text, file.parent_path().string() + "/", "");
        text = withoutScratchNames(text);
    };
    for (Finding& finding : graded.report.findings) {
        // A crash quotes standard error, where a program can copy the trial's inputs. A lab's visible cases are known
        // anyway.
        if (finding.kind == FindingKind::crash && !finding.trial.empty() && !graded.report.isLab)
            finding.excerpt.clear();
        tidy(finding.message);
        std::ranges::for_each(finding.excerpt, tidy);
    }
    for (Finding& finding : graded.hiddenFindings) tidy(finding.message);
    for (auto& [criterion, reason] : graded.earned.reasons) tidy(reason);
    tidy(graded.report.error);
    graded.report.file = file.filename();
    return graded;
}

std::optional<double> pointsFor(const AssignedExercise& exercise, const Graded& graded) {
    if (graded.report.verdict() == Verdict::error) return std::nullopt;
    return pointsFor(exercise, graded.earned);
}

double hiddenPointsFor(const AssignedExercise& exercise, const Earned& earned) {
    return shareOfPoints(exercise.hidden, earned.hidden.share());
}

double pointsFor(const AssignedExercise& exercise, const Earned& earned) {
    const double visible = shareOfPoints(exercise.visiblePoints(), visibleShareOf(exercise, earned));
    const double others = hiddenPointsFor(exercise, earned) + speedPointsFor(exercise, earned);
    return others == 0 ? visible : roundedMark(visible + others);
}

std::string feedbackOn(const AssignedExercise& exercise, const Graded& graded) {
    const bool isGraded = graded.report.verdict() != Verdict::error;
    return renderCheck(graded.report, Style()) + "\n" +
           (isGraded ? creditTable(exercise, graded.earned)
                     : "  Not graded: the grader could not reach a verdict. This is not a mark of 0.\n");
}

std::string creditRow(double points, double most, const std::string& title) {
    return fmt::format("  {:>6} of {:<5} {}\n", markText(points), markText(most), title);
}

std::string creditTable(const AssignedExercise& exercise, const Earned& earned) {
    std::string table = "  Credit:\n";
    table += earned.cases ? rowsForCases(exercise, earned, *earned.cases) : rowsForCriteria(exercise, earned);
    if (exercise.speed > 0) {
        const std::string tier = earned.costOverPar ? nameOf(tierFor(*earned.costOverPar)) : "counts after a pass";
        table += creditRow(speedPointsFor(exercise, earned), exercise.speed, "speed: " + tier);
    }
    if (exercise.hidden > 0) table += creditRow(hiddenPointsFor(exercise, earned), exercise.hidden, "hidden trials");
    return table + creditRow(pointsFor(exercise, earned), exercise.points - exercise.rubricPoints(),
                             exercise.rubric.empty() ? "in all" : "from the grader");
}

double percentOfPar(double costOverPar) {
    return std::round(1000 * costOverPar) / 10;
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
