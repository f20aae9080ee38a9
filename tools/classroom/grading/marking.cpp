#include "classroom/grading/marking.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "classroom/spelling.h"
#include "grader/terminal.h"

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

} // namespace

Graded forStudent(Graded graded) {
    const fs::path file = graded.report.file;
    const auto tidy = [&](std::string& text) {
        if (file.has_parent_path()) text = replaceAll(text, file.parent_path().string() + "/", "");
        text = withoutScratchNames(text);
    };
    for (Finding& finding : graded.report.findings) {
        // A crash quotes standard error, where a program can copy the trial's inputs.
        if (finding.kind == FindingKind::crash && !finding.trial.empty()) finding.excerpt.clear();
        tidy(finding.message);
        std::ranges::for_each(finding.excerpt, tidy);
    }
    for (auto& [criterion, reason] : graded.earned.reasons) tidy(reason);
    tidy(graded.report.error);
    graded.report.file = file.filename();
    return graded;
}

std::optional<double> pointsFor(const AssignedExercise& exercise, const Graded& graded) {
    if (graded.report.verdict() == Verdict::error) return std::nullopt;
    return pointsFor(exercise, graded.earned);
}

double pointsFor(const AssignedExercise& exercise, const Earned& earned) {
    const auto isLost = [&](const auto& part) { return part.second > 0 && !earned.criteria.contains(part.first); };
    if (std::ranges::none_of(exercise.credit, isLost)) return exercise.points;
    // Rounding must not make up for a lost part.
    return std::min(roundedMark(exercise.points * percentFor(exercise.credit, earned) / 100),
                    std::max(0.0, roundedMark(exercise.points - 0.01)));
}

std::string feedbackOn(const AssignedExercise& exercise, const Graded& graded) {
    const bool isGraded = graded.report.verdict() != Verdict::error;
    return renderCheck(graded.report, Style()) + "\n" +
           (isGraded ? creditTable(exercise, graded.earned)
                     : "  Not graded: the grader could not reach a verdict. This is not a mark of 0.\n");
}

std::string creditTable(const AssignedExercise& exercise, const Earned& earned) {
    constexpr std::size_t titleColumn = 18;
    const auto row = [](double points, double most, const std::string& title) {
        return fmt::format("  {:>6} of {:<5} {}\n", markText(points), markText(most), title);
    };
    std::string table = "  Credit:\n";
    for (const auto& [criterion, share] : exercise.credit) {
        const double worth = exercise.points * share / 100;
        const auto reason = earned.reasons.find(criterion);
        if (share > 0) table += row(earned.criteria.contains(criterion) ? worth : 0, worth, meaningOf(criterion));
        if (reason != earned.reasons.end() && (share > 0 || percentFor(exercise.credit, earned) == 0))
            table += paragraph(shortened(reason->second, 600), titleColumn + 2);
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
