#include "classroom/assignment/assignment.h"

#include <cmath>
#include <span>

#include <fmt/format.h>

#include "classroom/assignment/typed_toml.h"
#include "classroom/time/time_zone.h"

namespace warpwise {
namespace {

/// A criterion that the table leaves out earns nothing.
Credit creditOf(const Table& owner, const Credit& usual) {
    std::vector<std::string> keys;
    for (const Criterion criterion : Earned::everything().criteria) keys.push_back(nameOf(criterion));
    const auto table = owner.table("credit", keys);
    if (!table) return usual;

    const auto isGiven = [&](Criterion criterion) { return table->find<double>(nameOf(criterion)).has_value(); };
    const bool namesSteps = std::ranges::any_of(bySteps, isGiven);
    if (namesSteps && std::ranges::any_of(byLearning, isGiven)) {
        owner.reject("credit", "takes either method, correct and tidy, or the steps of make check, but not both");
    }
    Credit credit;
    double sum = 0;
    for (const Criterion criterion : namesSteps ? std::span<const Criterion>(bySteps) : byLearning) {
        sum += credit[criterion] = table->findWithin<double>(nameOf(criterion), 0, 100).value_or(0);
    }
    if (std::abs(sum - 100) > 1e-6) owner.reject("credit", fmt::format("sums to {:g}, and must sum to 100", sum));
    return credit;
}

LatePolicy latePolicyOf(const Table& table) {
    constexpr int minutesInAYear = 365 * 24 * 60;
    return {.percentPerDay = table.findWithin<double>("percent_per_day", 0, 100).value_or(0),
            .grace = std::chrono::minutes(table.findWithin<int>("grace_minutes", 0, minutesInAYear).value_or(0)),
            .lastDay = table.findWithin<int>("last_day", 0, 365)};
}

void readDates(const Table& table, Assignment& assignment) {
    if (const auto name = table.find<std::string>("time_zone")) {
        assignment.timeZone = zoneWithId(*name).value_or("");
        if (assignment.timeZone.empty()) table.reject("time_zone", "takes a zone's name, such as \"America/New_York\"");
    }
    const auto due = table.find<std::string>("due");
    try {
        if (due) assignment.due = readMoment(*due);
    } catch (const UnclearDate& reason) {
        table.reject("due", fmt::format("takes a date, but \"{}\" {}", due.value_or(""), reason.what()));
    }
}

AssignedExercise exerciseOf(const Table& table, const Unit& unit, const Credit& credit) {
    AssignedExercise exercise{.unit = unit,
                              .fileName = loadExercise(unit.exerciseFolder()).file.filename(),
                              .credit = creditOf(table, credit)};
    exercise.points = table.findWithin<double>("points", 0, mostPoints).value_or(exercise.points);
    return exercise;
}

} // namespace

double Assignment::totalPoints() const {
    double total = 0;
    for (const AssignedExercise& exercise : exercises) total += exercise.points;
    return total;
}

double Assignment::shareAfter(int daysLate) const {
    if (late.lastDay && daysLate > *late.lastDay) return 0;
    return std::clamp((100 - late.percentPerDay * daysLate) / 100, 0.0, 1.0);
}

Assignment loadAssignment(const Installation& installation, const fs::path& file) {
    const toml::table document = parseTypedToml(file, "assignments");
    const Table table(document, file,
                      {"format", "name", "due", "time_zone", "time_limit", "late", "credit", "exercises"},
                      Quoting::free);

    Assignment assignment;
    assignment.folder = fs::absolute(file).lexically_normal().parent_path();
    assignment.name = assignmentNameOf(table, assignment.folder);
    readDates(table, assignment);
    assignment.seconds = table.findWithin<double>("time_limit", 1, 3600);
    if (const auto late = table.table("late", {"percent_per_day", "grace_minutes", "last_day"})) {
        assignment.late = latePolicyOf(*late);
    }

    const Credit credit = creditOf(table, defaultCredit());
    for (const Table& entry : table.tables("exercises", {"exercise", "points", "course", "credit"})) {
        const Unit unit = unitOf(entry, installation, assignment.folder);
        for (const AssignedExercise& earlier : assignment.exercises) {
            if (earlier.unit.number() == unit.number()) entry.reject("exercise", unit.number() + " is listed twice");
        }
        assignment.exercises.push_back(exerciseOf(entry, unit, credit));
    }
    if (assignment.exercises.empty()) table.reject("exercises", "is missing");
    return assignment;
}

Assignment findAssignment(const Installation& installation, const std::string& name) {
    Assignment assignment = loadAssignment(installation, fileOfAssignment(installation, name));
    if (!isBundle(installation)) assignment.name = name; // A copied folder must not write over its original's results.
    return assignment;
}

} // namespace warpwise
