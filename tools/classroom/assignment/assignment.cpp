#include "classroom/assignment/assignment.h"

#include <cmath>
#include <span>

#include <fmt/format.h>

#include "base/source_text.h"
#include "classroom/assignment/typed_toml.h"
#include "classroom/spelling.h"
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
            .lastDay = table.findWithin<int>("last_day", 0, 365),
            .slipDays = table.findWithin<int>("slip_days", 0, 365).value_or(0),
            .term = table.find<std::string>("term").value_or("")};
}

void readDates(const Table& table, Assignment& assignment) {
    if (const auto name = table.find<std::string>("time_zone")) {
        assignment.timeZone = zoneWithId(*name).value_or("");
        if (assignment.timeZone.empty()) table.reject("time_zone", "takes a zone's name, such as \"America/New_York\"");
    }
    assignment.due = dateIn(table, "due");
}

bool namesPar(const Exercise& exercise) {
    if (exercise.lab) return !exercise.lab->par.empty();
    return exercise.trials && contains(withoutComments(readFile(*exercise.trials)), " par(");
}

/// A student's bundle states the hidden points, but lacks the trials.
void readParts(const Table& table, AssignedExercise& exercise, bool isInBundle) {
    const Unit& unit = exercise.unit;
    for (const Table& entry : table.tables("rubric", {"name", "points"})) {
        const std::string name = trim(entry.need<std::string>("name"));
        const auto isSame = [&](const RubricItem& item) { return folded(item.name) == folded(name); };
        if (folded(name).empty() || std::ranges::any_of(exercise.rubric, isSame))
            entry.reject("name", "is empty or used twice");
        if (!entry.findWithin<double>("points", 0, mostPoints)) entry.reject("points", "is missing");
        exercise.rubric.push_back({name, entry.need<double>("points")});
    }

    exercise.speed = table.findWithin<double>("speed", 0, mostPoints).value_or(0);
    exercise.speedIfGood = table.findWithin<double>("speed_if_good", 0, mostPoints).value_or(exercise.speed / 2);
    if (exercise.speedIfGood > exercise.speed) table.reject("speed_if_good", "is more than speed");
    if (exercise.speed > 0 && !namesPar(loadExercise(unit.exerciseFolder())))
        table.reject("speed", "needs tiers of counted cost, and " + unit.label() + " names no par");

    exercise.takeUsualHiddenPoints();
    exercise.hidden = table.findWithin<double>("hidden", 0, mostPoints).value_or(exercise.hidden);
    if (exercise.hidden > 0 && !isInBundle && !unit.hasHiddenTrials())
        table.reject("hidden", "gives points for hidden trials, but there are none in " + unit.hiddenFolder().string());
    if (exercise.visiblePoints() < -1e-9) {
        table.reject("points", fmt::format("is {:g}, but hidden, speed and rubric are parts of it, and come to {:g}",
                                           exercise.points, exercise.points - exercise.visiblePoints()));
    }
}

AssignedExercise exerciseOf(const Table& table, const Unit& unit, const Credit& credit, bool isInBundle) {
    AssignedExercise exercise{.unit = unit,
                              .fileName = loadExercise(unit.exerciseFolder()).file.filename(),
                              .credit = creditOf(table, credit)};
    exercise.points = table.findWithin<double>("points", 0, mostPoints).value_or(exercise.points);
    readParts(table, exercise, isInBundle);
    if (const std::optional<Lab> lab = loadExercise(unit.exerciseFolder()).lab) {
        exercise.moreFiles = lab->moreFiles;
        exercise.givenFiles = lab->given;
    }
    return exercise;
}

} // namespace

std::optional<Moment> dateIn(const Table& table, const std::string& key) {
    const auto text = table.find<std::string>(key);
    try {
        return text ? std::optional(readMoment(*text)) : std::nullopt;
    } catch (const UnclearDate& reason) {
        table.reject(key, fmt::format("takes a date, but \"{}\" {}", text.value_or(""), reason.what()));
    }
}

std::optional<Varying> varyingNamed(const std::string& word) {
    static const std::map<std::string, Varying> words = {{"student", Varying::student}, {"students", Varying::student},
                                                         {"1", Varying::student},       {"group", Varying::group},
                                                         {"groups", Varying::group},    {"0", Varying::nobody}};
    const auto found = words.find(folded(word));
    return found == words.end() ? std::nullopt : std::optional(found->second);
}

double AssignedExercise::rubricPoints() const {
    double sum = 0;
    for (const RubricItem& item : rubric) sum += item.points;
    return sum;
}

void AssignedExercise::takeUsualHiddenPoints() {
    constexpr double usualPercent = 30;
    const double automatic = std::max(0.0, points - speed - rubricPoints());
    hidden = unit.hasHiddenTrials() ? std::round(usualPercent * automatic) / 100 : 0;
}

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
    const Table table(
        document, file,
        {"format", "name", "due", "time_zone", "time_limit", "late", "credit", "exercises", "variants", "leaderboard"},
        Quoting::free);

    Assignment assignment;
    assignment.folder = fs::absolute(file).lexically_normal().parent_path();
    assignment.name = assignmentNameOf(table, assignment.folder);
    readDates(table, assignment);
    assignment.seconds = table.findWithin<double>("time_limit", 1, 3600);
    if (const auto late = table.table("late", {"percent_per_day", "grace_minutes", "last_day", "slip_days", "term"})) {
        assignment.late = latePolicyOf(*late);
        if (assignment.late.slipDays > 0 && !assignment.due) late->reject("slip_days", "needs a due date");
    }
    const std::optional<Varying> varying = varyingNamed(table.find<std::string>("variants").value_or("0"));
    if (!varying) table.reject("variants", "takes \"student\" or \"group\"");
    assignment.variants = *varying;
    assignment.hasLeaderboard = table.find<bool>("leaderboard").value_or(false);

    const Credit credit = creditOf(table, defaultCredit());
    for (const Table& entry : table.tables(
             "exercises", {"exercise", "points", "course", "credit", "hidden", "speed", "speed_if_good", "rubric"})) {
        const Unit unit = unitOf(entry, installation, assignment.folder);
        for (const AssignedExercise& earlier : assignment.exercises) {
            if (earlier.unit.number() == unit.number()) entry.reject("exercise", unit.number() + " is listed twice");
        }
        assignment.exercises.push_back(exerciseOf(entry, unit, credit, isBundle(installation)));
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
