// students/NAME.html
#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "classroom/grading/marking.h"
#include "classroom/results/pages.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

using Json = nlohmann::json;

constexpr std::size_t mostLinesShown = 3000;
constexpr std::size_t longestLineShown = 400;

constexpr std::string_view studentTemplate = R"(<p><a href="../overview.html#students">{{ assignment }}</a></p>
<h1>{{ name }}</h1>
<p>Total: <b>{{ total }}</b></p>
<p class="soft">This page is for you. It shows what hidden trials found, so give students their feedback file instead.</p>
## for exercise in exercises
<section>
<h2>{{ exercise.label }}: {{ exercise.mark }}</h2>
{% if exercise.variant != "" %}<p class="soft">Variant: {{ exercise.variant }}</p>{% endif %}
## for flag in exercise.flags
<p class="warn">Possibly copied: {{ flag.reason }}.
{% for other in flag.others %}<a href="{{ other.link }}">{{ other.name }}</a> {% endfor %}</p>
## endfor
{% if exercise.credit != "" %}<pre>{{ exercise.credit }}</pre>{% endif %}
## for finding in exercise.findings
<div class="finding"><b>{{ finding.title }}</b> <span class="soft">{{ finding.where }}</span><p>{{ finding.message }}</p></div>
## endfor
## for file in exercise.files
<h3>{{ file.name }}</h3>
<div class="wide"><table class="source">
## for line in file.lines
<tr{% if line.isBlamed %} class="blamed"{% endif %}><td>{{ loop.index1 }}</td><td>{{ line.text }}</td></tr>
## for finding in line.findings
<tr><td></td><td><div class="finding"><b>{{ finding.title }}</b> <span class="soft">{{ finding.where }}</span><p>{{ finding.message }}</p></div></td></tr>
## endfor
## endfor
</table></div>
{% if file.isCut %}<p class="soft">The rest is in sources/.</p>{% endif %}
## endfor
</section>
## endfor
)";

Json jsonOfAnnotation(const Annotation& annotation) {
    const std::string trial = annotation.trial.empty() ? "" : "in " + annotation.trial;
    return {{"title", annotation.mistake.title},
            {"where", annotation.isHidden ? trim("hidden, " + trial) : trial},
            {"message", trim(annotation.mistake.message + " " + annotation.mistake.advice)}};
}

/// Takes out of `unplaced` those whose first line it shows.
Json jsonOfFile(const std::string& name, const std::string& text, std::vector<Annotation>& unplaced) {
    const std::vector<std::string> lines = linesOf(text);
    Json shown = Json::array();
    for (std::size_t i = 0; i < std::min(lines.size(), mostLinesShown); ++i)
        shown.push_back(
            {{"text", shortened(lines[i], longestLineShown)}, {"isBlamed", false}, {"findings", Json::array()}});
    std::erase_if(unplaced, [&](const Annotation& annotation) {
        bool isPlaced = false;
        for (const auto& [file, line] : annotation.lines) {
            if (file != name || line < 1 || line > std::ssize(shown)) continue;
            shown[line - 1]["isBlamed"] = true;
            if (!std::exchange(isPlaced, true)) shown[line - 1]["findings"].push_back(jsonOfAnnotation(annotation));
        }
        return isPlaced;
    });
    return {{"name", name}, {"lines", shown}, {"isCut", lines.size() > mostLinesShown}};
}

Json jsonOfFlags(const ClassMarks& marks, const StudentMarks& student, const AssignedExercise& exercise) {
    Json flags = Json::array();
    for (const Flag* flag : marks.flagsOn(student, exercise)) {
        Json others = Json::array();
        for (const std::size_t place : flag->students) {
            const StudentMarks& other = marks.students[place];
            if (other.sourcesName != student.sourcesName)
                others.push_back({{"name", other.student.label}, {"link", linkTo(other)}});
        }
        flags.push_back({{"reason", flag->reason}, {"others", others}});
    }
    return flags;
}

std::string variantOfMark(const ClassPlan& plan, const AssignedExercise& exercise, const Mark& mark) {
    if (mark.exercise == nullptr || mark.exercise == &exercise) return "";
    for (const auto& [choices, unit] : plan.draws.unitsOf(exercise)) {
        if (unit.root == mark.exercise->unit.root) return choices.words();
    }
    return "";
}

Json jsonOfExercise(const ClassPlan& plan, const AssignedExercise& exercise, const Mark& mark) {
    const std::optional<Record> record =
        mark.exercise != nullptr ? plan.recordFor(plan.keyOf(*mark.answer)) : std::nullopt;
    Json json = {{"label", exercise.unit.label()},
                 {"mark", markOrNotGraded(mark.points) + (mark.points ? " of " + markText(exercise.points) : "")},
                 {"variant", variantOfMark(plan, exercise, mark)},
                 {"credit", record && record->isGraded() ? creditTable(exercise, record->earned) : ""},
                 {"files", Json::array()},
                 {"findings", Json::array()}};
    std::vector<Annotation> unplaced = record ? record->annotations : std::vector<Annotation>();
    if (unplaced.empty() && !mark.mistake.title.empty()) unplaced.push_back({mark.mistake, ""});
    const fs::path folder = mark.answer != nullptr ? mark.answer->file.parent_path() : fs::path();
    for (const std::string& name : namesUnder(folder))
        json["files"].push_back(jsonOfFile(name, readFile(folder / name), unplaced));
    for (const Annotation& annotation : unplaced) json["findings"].push_back(jsonOfAnnotation(annotation));
    return json;
}

} // namespace

std::string studentPage(const ClassPlan& plan, const ClassMarks& marks, const StudentMarks& student) {
    Json page = {{"title", plan.assignment.name + ": " + student.student.label},
                 {"assignment", plan.assignment.name},
                 {"name", student.student.label},
                 {"total", markOrNotGraded(student.total)}};
    for (std::size_t i = 0; i < student.marks.size(); ++i) {
        const AssignedExercise& exercise = plan.assignment.exercises[i];
        page["exercises"].push_back(jsonOfExercise(plan, exercise, student.marks[i]));
        page["exercises"].back()["flags"] = jsonOfFlags(marks, student, exercise);
    }
    return renderPage(studentTemplate, page);
}

} // namespace warpwise
