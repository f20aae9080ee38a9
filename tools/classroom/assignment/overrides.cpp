#include "classroom/assignment/overrides.h"

#include "course/toml_table.h"

namespace warpwise {
namespace {

std::string exerciseOf(const Table& table, const Assignment& assignment) {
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
    Override entry{.student = trim(table.need<std::string>("student")),
                   .exercise = exerciseOf(table, assignment),
                   .points = table.findWithin<double>("points", 0, mostPoints),
                   .daysLate = table.findWithin<int>("days_late", 0, 365),
                   .comment = table.find<std::string>("comment").value_or(""),
                   .line = table.line()};
    if (entry.student.empty()) table.reject("student", "is empty");
    if (!entry.points && !entry.daysLate && entry.comment.empty()) {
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
    const toml::table document = parseToml(file, "overrides");
    const Table table(document, file, {"format", "override"});
    for (const Table& entry : table.tables("override", {"student", "exercise", "points", "days_late", "comment"})) {
        overrides.push_back(overrideOf(entry, assignment));
    }
    return overrides;
}

} // namespace warpwise
