#include "classroom/platforms/scorecard.h"

#include <chrono>
#include <cmath>

#include "base/scratch.h"
#include "classroom/download/intake.h"
#include "classroom/grading/examiner.h"

namespace warpwise {
namespace {

void enterAbsence(const Handin& handin, ScorecardRow& row) {
    if (const auto doubt = handin.doubts.find(row.exercise.unit.number()); doubt != handin.doubts.end()) {
        row.headline = "Not graded: " + doubt->second + " Send the file itself, as " + row.exercise.fileName + ".";
    } else {
        row.headline = "No file named " + row.exercise.fileName + " was found.";
        row.points = 0;
    }
}

} // namespace

Scorecard Scorecard::of(const Assignment& assignment) {
    Scorecard card{.assignment = assignment.name, .rows = {}};
    card.hasLeaderboard = assignment.hasLeaderboard;
    for (const AssignedExercise& exercise : assignment.exercises) {
        ScorecardRow& row = card.rows.emplace_back(ScorecardRow{exercise});
        if (exercise.hidden > 0)
            row.withheld += "  Points for hidden trials, besides: " + markText(exercise.hidden) + "\n";
        if (!exercise.rubric.empty())
            row.withheld += "  Points that a person gives, besides: " + markText(exercise.rubricPoints()) + "\n";
        row.exercise.points -= exercise.hidden + exercise.rubricPoints();
        row.exercise.hidden = 0;
        row.exercise.rubric.clear();
    }
    return card;
}

std::optional<double> Scorecard::total() const {
    double sum = 0;
    for (const ScorecardRow& row : rows) {
        if (!row.points) return std::nullopt;
        sum += *row.points;
    }
    return roundedMark(sum);
}

double Scorecard::most() const {
    double sum = 0;
    for (const ScorecardRow& row : rows) sum += row.exercise.points;
    return roundedMark(sum);
}

std::string Scorecard::totalText() const {
    const std::optional<double> sum = total();
    return sum ? "Score: " + markText(*sum) + " of " + markText(most())
               : "No score: not every exercise could be graded. This is not a mark of 0.";
}

Scorecard Scorecard::inWholePoints() const {
    Scorecard card = *this;
    for (ScorecardRow& row : card.rows) {
        if (row.points) row.points = std::floor(*row.points);
    }
    return card;
}

void enter(const Graded& graded, ScorecardRow& row) {
    const Report& report = graded.report;
    row.points = pointsFor(row.exercise, graded);
    row.hasPassed = report.verdict() == Verdict::pass;
    row.costOverPar = graded.earned.costOverPar;
    row.feedback = feedbackOn(row.exercise, graded);
    if (!row.points) {
        row.headline = "Not graded: " + report.error;
    } else if (!report.hasErrors()) {
        row.headline = row.hasPassed ? "Passed." : "Not passed.";
    } else {
        const Finding& first = report.findings.front();
        row.headline = first.title + ": " + first.message;
        for (const Location& place : first.locations) {
            if (row.line == 0 && fs::path(place.file).filename() == row.exercise.fileName) row.line = place.line;
        }
    }
}

void fillIn(Scorecard& card, const Installation& installation, const Assignment& assignment, const fs::path& folder,
            const std::string& secret, const Settings& settings, const std::function<void()>& onProgress) {
    const Scratch staging;
    const Intake intake = takeInOne(assignment, folder, staging.path());
    const Handin& handin = intake.handins.at(0);
    for (const Notice& notice : intake.notices) card.notices.push_back(notice.text);
    card.confinement = settings.confinement.level;
    onProgress();

    Examiner examiner(installation, assignment, secret, settings);
    for (std::size_t i = 0; i < card.rows.size(); ++i) {
        ScorecardRow& row = card.rows[i];
        AssignedExercise exercise = assignment.exercises[i];
        exercise.hidden = row.hiddenMost;
        const auto answer = handin.answers.find(row.exercise.unit.number());
        if (answer == handin.answers.end()) {
            enterAbsence(handin, row);
        } else {
            const auto start = std::chrono::steady_clock::now();
            Graded graded = examiner.grade(exercise, answer->second.file);
            if (Report& report = graded.report; report.hasErrors() && report.error.empty()) {
                report.error = answer->second.doubtAfter(report.findings.front().message);
            }
            enter(graded, row);
            row.hiddenPoints = hiddenPointsFor(exercise, graded.earned);
            row.file = answer->second.origin;
            row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        }
        onProgress();
    }
}

} // namespace warpwise
