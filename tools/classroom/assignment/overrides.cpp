#include "classroom/assignment/overrides.h"

#include "classroom/assignment/typed_toml.h"

namespace warpwise {
namespace {

std::string exerciseNamedIn(const Table& table, const Assignment& assignment) {
    const auto wanted = table.find<std::string>("exercise");
    if (!wanted) return "";
    std::vector<std::string> numbers;
    for (const AssignedExercise& exercise : assignment.exercises) {
        if (exercise.unit.isCalled(*wanted)) return exercise.unit.number();
        numbers.push_back(exercise.unit.number());
    }
    table.reject("exercise", "names " + *wanted + ", but the assignment has " + join(numbers, ", "));
}

Override overrideOf(const Table& table, const Assignment& assignment) {
    const bool isForGroup = table.find<std::string>("group").has_value();
    if (isForGroup && table.find<std::string>("student")) table.reject("group", "takes the place of student. Give one");
    const std::string key = isForGroup ? "group" : "student";
    Override entry{.student = trim(replaceAll(table.need<std::string>(key), "\u00A0", " ")),
                   .exercise = exerciseNamedIn(table, assignment),
                   .points = table.findWithin<double>("points", 0, mostPoints),
                   .daysLate = table.findWithin<int>("days_late", 0, 365),
                   .extraDays = table.findWithin<int>("extra_days", 0, 365),
                   .due = dateIn(table, "due"),
                   .comment = table.find<std::string>("comment").value_or(""),
                   .line = table.line(),
                   .isForGroup = isForGroup};
    if (entry.student.empty()) table.reject(key, "is empty");
    if (entry.due && !assignment.due) table.reject("due", "extends a due date, but the assignment has none");
    if (!entry.changesMark() && entry.comment.empty()) {
        table.reject("points", "or days_late or comment is missing");
    }
    return entry;
}

} // namespace

fs::path overridesFileOf(const Assignment& assignment) {
    return assignment.folder / "overrides.toml";
}

std::vector<Override> loadOverrides(const Assignment& assignment) {
    const fs::path file = overridesFileOf(assignment);
    std::vector<Override> overrides;
    if (!fs::exists(file)) return overrides;
    const toml::table document = parseTypedToml(file, "overrides");
    const Table table(document, file, {"format", "override"}, Quoting::free);
    for (const Table& entry : table.tables(
             "override", {"student", "group", "exercise", "points", "days_late", "extra_days", "due", "comment"})) {
        overrides.push_back(overrideOf(entry, assignment));
    }
    return overrides;
}

} // namespace warpwise
