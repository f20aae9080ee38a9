#include <nlohmann/json.hpp>

#include "classroom/results/results.h"

namespace warpwise {
namespace {

using Json = nlohmann::ordered_json;

Json orNull(const std::optional<double>& points) {
    return points ? Json(*points) : Json();
}

Json jsonOf(const Mark& mark) {
    return {
        {"points", orNull(mark.points)},
        {"earned", orNull(mark.earned)},
        {"days_late", mark.points || mark.daysLate.least == mark.daysLate.most ? Json(mark.daysLate.least) : Json()},
        {"overridden", mark.isOverridden},
        {"file", mark.answer ? Json(mark.answer->origin) : Json()},
        {"mistake", mark.mistake.title.empty() ? Json() : Json(mark.mistake.title)},
        {"cost_over_par", orNull(mark.costOverPar)}};
}

Json jsonOf(const StudentMarks& student, const Assignment& assignment) {
    Json marks = Json::object();
    for (std::size_t i = 0; i < student.marks.size(); ++i) {
        marks[assignment.exercises[i].unit.number()] = jsonOf(student.marks[i]);
    }
    return {{"student", student.student.label},
            {"id", student.student.id},
            {"name", student.student.name},
            {"group", student.member->group.empty() ? Json() : Json(student.member->group)},
            {"feedback", "feedback/" + student.fileName + ".txt"},
            {"total", orNull(student.total)},
            {"overridden", student.isTotalOverridden},
            {"slip_days",
             student.slipDaysSpent.least == student.slipDaysSpent.most ? Json(student.slipDaysSpent.least) : Json()},
            {"alias", student.alias.empty() ? Json() : Json(student.alias)},
            {"marks", marks}};
}

} // namespace

std::string resultsJson(const Assignment& assignment, const ClassMarks& marks) {
    Json json = {{"format", 1},
                 {"assignment", assignment.name},
                 {"confinement", marks.confinement ? Json(nameOf(*marks.confinement)) : Json()},
                 {"final", marks.notGraded() == 0 && !marks.hasStrayOverride},
                 {"exercises", Json::array()},
                 {"students", Json::array()},
                 {"flags", Json::array()},
                 {"notices", Json::array()}};
    for (const AssignedExercise& exercise : assignment.exercises) {
        json["exercises"].push_back(
            {{"number", exercise.unit.number()}, {"name", exercise.unit.name}, {"points", exercise.points}});
    }
    for (const StudentMarks& student : marks.students) json["students"].push_back(jsonOf(student, assignment));
    for (const Flag& flag : marks.flags) {
        Json students = Json::array();
        for (const std::size_t place : flag.students) students.push_back(marks.students[place].student.label);
        json["flags"].push_back({{"exercise", flag.exercise}, {"students", students}, {"reason", flag.reason}});
    }
    for (const Notice& notice : marks.notices) {
        json["notices"].push_back({{"student", notice.student}, {"text", notice.text}});
    }
    // In ASCII, so that no name can steer the terminal that shows this file.
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

} // namespace warpwise
