// overview.html: the class at a glance, and the way to each student's page.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include <nlohmann/json.hpp>
#include "classroom/grading/marking.h"
#include "classroom/results/pages.h"

namespace warpwise {
namespace {

using Json = nlohmann::json;

constexpr std::size_t mistakesShown = 5;
constexpr std::size_t noticesShown = 25;

// A line that starts with ## is one of the template's statements.
constexpr std::string_view pageTemplate = R"(<h1>{{ name }}</h1>
## if confinement == ""
<p class="soft">No answer has been run.</p>
## else if confinement == "none"
<p class="warn">Confinement: none. Answers ran with your own rights.</p>
## else
<p class="soft">Graded on the simulator. Confinement: {{ confinement }}.</p>
## endif
<div class="tiles">
<div><b>{{ students }}</b><span class="soft">in the class</span></div>
## if exists("mean")
<div><b>{{ mean }}</b><span class="soft">mean</span></div>
<div><b>{{ median }}</b><span class="soft">median</span></div>
## endif
<div><b{% if notGraded > 0 %} class="warn"{% endif %}>{{ notGraded }}</b><span class="soft">not graded</span></div>
</div>
<section>
<h2>Spread of marks</h2>
<p class="soft">Students by their share of the {{ points }} points.</p>
<table class="spread">
<tr>
## for bar in bars
<td>{% if bar.count > 0 %}{{ bar.count }}<i style="height: {{ bar.height }}px"></i>{% endif %}</td>
## endfor
</tr>
<tr>{% for tenth in range(10) %}<th>{{ 10 * tenth }}–{{ 10 * tenth + 9 }}%</th>{% endfor %}<th>100%</th></tr>
</table>
</section>
## for exercise in exercises
<section>
<h2>{{ exercise.label }}</h2>
<p class="soft">
## if exercise.graded == 0
Nobody is graded yet.
## else
Mean {{ exercise.mean }} of {{ exercise.points }}. {{ exercise.full }} of {{ exercise.graded }} have full marks.
## endif
## if exercise.mistakes
The commonest first mistakes:
## endif
</p>
## if exercise.mistakes
<table class="mistakes">
## for mistake in exercise.mistakes
<tr><td>{{ mistake.students }}<i style="width: {{ mistake.percent }}%"></i></td><td><b>{{ mistake.title }}</b>
{% if mistake.message != "" %}<p class="soft">For example: {{ mistake.message }}</p>{% endif %}
{% if mistake.advice != "" %}<p>{{ mistake.advice }}</p>{% endif %}</td></tr>
## endfor
</table>
## endif
</section>
## endfor
<section>
## if notices
<h2 class="warn">Needs your attention</h2>
<ul>
## for notice in notices
<li>{{ notice }}</li>
## endfor
## if moreNotices > 0
<li>And {{ moreNotices }} more, in attention.txt.</li>
## endif
</ul>
## else
<h2>Nothing needs your attention</h2>
## endif
</section>
<section id="students">
<h2>Students</h2>
<p class="soft">A name leads to the student's sources, with the findings at their lines.</p>
<div class="wide"><table class="list">
<tr><th>Student</th>{% for exercise in exercises %}<th>{{ exercise.label }}</th>{% endfor %}<th>Total</th></tr>
## for row in rows
<tr><td><a href="students/{{ row.link }}">{{ row.name }}</a>{% if row.group != "" %} <span class="soft">{{ row.group }}</span>{% endif %}</td>
## for cell in row.cells
<td>{{ cell.mark }} <span class="soft">{{ cell.remark }}</span>{% if cell.isFlagged %} <b class="warn">possibly copied</b>{% endif %}</td>
## endfor
<td>{{ row.total }}</td></tr>
## endfor
</table></div>
</section>
)";

double meanOf(const std::vector<double>& marks) {
    return std::accumulate(marks.begin(), marks.end(), 0.0) / static_cast<double>(marks.size());
}

/// A bar for each tenth of the points, and one for full marks.
Json spread(const std::vector<double>& totals, double most) {
    constexpr int tallest = 130;
    std::array<int, 11> counts{};
    for (const double total : totals) ++counts.at(most > 0 ? std::clamp(10 * total / most + 1e-9, 0.0, 10.0) : 10);
    const int largest = std::max(1, std::ranges::max(counts));
    Json bars;
    for (const int count : counts)
        bars.push_back({{"count", count}, {"height", std::max(2, tallest * count / largest)}});
    return bars;
}

/// The answers that share a mistake's title. The one shown has the advice that most of them got.
Json mistakeRow(const std::vector<const Mistake*>& group, std::size_t students) {
    std::map<std::string, int> uses;
    for (const Mistake* mistake : group) ++uses[mistake->advice];
    const Mistake& shown = **std::ranges::max_element(group, {}, [&](const Mistake* m) { return uses[m->advice]; });
    return {{"title", shown.title},
            {"message", shown.message},
            {"advice", shown.advice},
            {"students", counted(std::ssize(group), "student")},
            {"percent", 100 * group.size() / students}};
}

Json exerciseSection(const AssignedExercise& exercise, std::size_t index, const ClassMarks& marks) {
    std::vector<double> points;
    std::map<std::string, std::vector<const Mistake*>> byTitle;
    for (const StudentMarks& student : marks.students) {
        const Mark& mark = student.marks[index];
        if (mark.points) points.push_back(*mark.points);
        if (!mark.mistake.title.empty()) byTitle[mark.mistake.title].push_back(&mark.mistake);
    }
    std::vector<std::vector<const Mistake*>> groups;
    groups.reserve(byTitle.size());
    for (const auto& [title, group] : byTitle) groups.push_back(group);
    std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.size(); });
    groups.resize(std::min(groups.size(), mistakesShown));

    Json section = {{"label", exercise.unit.label()},
                    {"points", markText(exercise.points)},
                    {"graded", points.size()},
                    {"full", std::ranges::count_if(points, [&](double mark) { return mark >= exercise.points; })},
                    {"mistakes", Json::array()}};
    if (!points.empty()) section["mean"] = markText(meanOf(points));
    for (const auto& group : groups) section["mistakes"].push_back(mistakeRow(group, marks.students.size()));
    return section;
}

Json studentRow(const Assignment& assignment, const ClassMarks& marks, const StudentMarks& student) {
    Json row = {{"name", student.student.label},
                {"link", linkTo(student)},
                {"group", student.member->group},
                {"total", markOrNotGraded(student.total)}};
    for (std::size_t i = 0; i < student.marks.size(); ++i) {
        const Mark& mark = student.marks[i];
        const std::string late = mark.daysLate.least > 0 ? " (late)" : "";
        row["cells"].push_back({{"mark", markOrNotGraded(mark.points)},
                                {"remark", mark.mistake.title + late},
                                {"isFlagged", !marks.flagsOn(student, assignment.exercises[i]).empty()}});
    }
    return row;
}

} // namespace

std::string overviewPage(const Assignment& assignment, const ClassMarks& marks) {
    std::vector<double> totals;
    for (const StudentMarks& student : marks.students) {
        if (student.total) totals.push_back(*student.total);
    }
    std::ranges::sort(totals);

    Json page = {{"name", assignment.name},
                 {"title", assignment.name + ": overview"},
                 {"confinement", marks.confinement ? nameOf(*marks.confinement) : ""},
                 {"students", marks.students.size()},
                 {"notGraded", marks.notGraded()},
                 {"points", markText(assignment.totalPoints())},
                 {"bars", spread(totals, assignment.totalPoints())},
                 {"exercises", Json::array()},
                 {"notices", Json::array()}};
    if (!totals.empty()) {
        page["mean"] = markText(meanOf(totals));
        page["median"] = markText((totals[(totals.size() - 1) / 2] + totals[totals.size() / 2]) / 2);
    }
    for (std::size_t i = 0; i < assignment.exercises.size(); ++i) {
        page["exercises"].push_back(exerciseSection(assignment.exercises[i], i, marks));
    }
    page["rows"] = Json::array();
    for (const StudentMarks& student : marks.students) page["rows"].push_back(studentRow(assignment, marks, student));
    const std::size_t shown = std::min(marks.notices.size(), noticesShown);
    for (std::size_t i = 0; i < shown; ++i) page["notices"].push_back(noticeText(marks.notices[i]));
    page["moreNotices"] = marks.notices.size() - shown;
    return renderPage(pageTemplate, page);
}

} // namespace warpwise
