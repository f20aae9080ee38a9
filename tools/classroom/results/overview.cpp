// overview.html: one page that needs no other file, and runs no script.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "classroom/grading/marking.h"
#include "classroom/results/markup.h"
#include "classroom/results/results.h"

namespace warpwise {
namespace {

using Json = nlohmann::json;

constexpr std::size_t mistakesShown = 5;
constexpr std::size_t noticesShown = 25;

// A line that starts with ## is one of the template's statements.
constexpr std::string_view pageTemplate = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<style>
:root { --ink: #1d2733; --soft: #5b6877; --page: #f4f6f8; --card: #fff; --line: #dde3e9; --bar: #2f7d6d; --warn: #b45309 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6ebf0; --soft: #9aa7b4; --page: #14191f; --card: #1d242c; --line: #333d48; --bar: #55b8a3; --warn: #f0a44b }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 56rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin: 0 } h2 { font-size: 1.1rem; margin: 0 } p { margin: .2rem 0 }
section, .tiles div { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: 1rem 1.25rem }
section { margin: 1rem 0; break-inside: avoid }
.soft { color: var(--soft) } .warn { color: var(--warn) }
.tiles { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 1rem } .tiles div { flex: 1; min-width: 6rem }
.tiles b { display: block; font-size: 1.7rem; line-height: 1.2 }
table { width: 100%; border-collapse: collapse; table-layout: fixed; margin-top: .6rem }
.spread td { text-align: center; vertical-align: bottom; padding: 0 3px; font-size: .85rem }
.spread th { border-top: 1px solid var(--line); text-align: center;
  color: var(--soft); font-size: .8rem; font-weight: normal }
.spread i { display: block; background: var(--bar); border-radius: 3px 3px 0 0 }
.mistakes td { border-top: 1px solid var(--line); padding: .55rem 0; vertical-align: top }
.mistakes td:first-child { width: 7rem; padding-right: 1.25rem }
.mistakes i { display: block; height: 5px; min-width: 3px; background: var(--warn); border-radius: 3px }
ul { margin: .6rem 0 0; padding-left: 1.2rem }
</style>
<title>{{ name }}: overview</title>
</head>
<body>
<h1>{{ name }}</h1>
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
</body>
</html>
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

} // namespace

std::string overviewPage(const Assignment& assignment, const ClassMarks& marks) {
    std::vector<double> totals;
    for (const StudentMarks& student : marks.students) {
        if (student.total) totals.push_back(*student.total);
    }
    std::ranges::sort(totals);

    Json page = {{"name", assignment.name},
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
    const std::size_t shown = std::min(marks.notices.size(), noticesShown);
    for (std::size_t i = 0; i < shown; ++i) page["notices"].push_back(noticeText(marks.notices[i]));
    page["moreNotices"] = marks.notices.size() - shown;
    return renderMarkup(pageTemplate, std::move(page));
}

} // namespace warpwise
