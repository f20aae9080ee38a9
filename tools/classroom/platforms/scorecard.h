// One student's result on an assignment, as a platform that grades each submission by itself needs it.
#pragma once

#include "classroom/grading/marking.h"
#include "grader/settings.h"

namespace warpwise {

struct ScorecardRow {
    AssignedExercise exercise;      ///< With only the points that a student may see at once.
    std::optional<double> points{}; ///< Nothing until it is graded, and after a fault of the grader. That is never 0.
    bool hasPassed = false;
    std::string headline = "Not graded: the grader stopped before it finished this exercise. This is not a mark of 0.";
    std::string feedback{};
    std::string file{}; ///< The answer's path in the student's folder, if there is one.
    int line = 0;       ///< Of the first mistake, if it has one.
    double seconds = 0;
    double hiddenMost = 0;   ///< 0 where the hidden trials are not at hand.
    double hiddenPoints = 0; ///< Nothing that a student reads may depend on it.
    std::string withheld{};  ///< A line on the points that are given elsewhere.
    std::optional<double> costOverPar{};

    /// The feedback, or the headline where there is none.
    std::string text() const { return (feedback.empty() ? headline + "\n" : feedback) + withheld; }
};

struct Scorecard {
    /// With every exercise still to be graded.
    static Scorecard of(const Assignment& assignment);

    /// Before any late penalty, and without hidden points. Nothing unless every row has points.
    std::optional<double> total() const;
    double most() const;

    /// "Score: 17.5 of 20", or that there is none.
    std::string totalText() const;

    /// With each exercise's points rounded down, so that rounding never makes up for a lost step.
    Scorecard inWholePoints() const;

    std::string assignment;
    std::vector<ScorecardRow> rows;
    bool hasLeaderboard = false;
    std::vector<std::string> notices{}; ///< Files that were not matched or not used.
    std::optional<Level> confinement{};
    std::string fault{}; ///< Why grading could not go on, for the staff.
};

/// Puts a report's verdict in a row.
void enter(const Graded& graded, ScorecardRow& row);

/// Grades the answers in one student's folder, and calls `onProgress` whenever the card has changed.
void fillIn(Scorecard& card, const Installation& installation, const Assignment& assignment, const fs::path& folder,
            const std::string& secret, const Settings& settings, const std::function<void()>& onProgress);

} // namespace warpwise
