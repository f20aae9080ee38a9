// overview.html: one page that needs no other file, and runs no script.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "classroom/grading/marking.h"
#include "classroom/results/markup.h"
#include "classroom/results/results.h"

namespace warpwise {
namespace {

constexpr std::size_t mistakesShown = 5;
constexpr std::size_t noticesShown = 25;

constexpr std::string_view head = R"(<!DOCTYPE html>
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
)";

double meanOf(const std::vector<double>& marks) {
    return std::accumulate(marks.begin(), marks.end(), 0.0) / static_cast<double>(marks.size());
}

std::string tile(const std::string& figure, const std::string& caption, bool warns = false) {
    return fmt::format("<div><b{}>{}</b><span class=\"soft\">{}</span></div>\n", warns ? " class=\"warn\"" : "", figure,
                       caption);
}

std::string tiles(const ClassMarks& marks, const std::vector<double>& sorted) {
    std::string html = tile(std::to_string(marks.students.size()), "in the class");
    if (!sorted.empty()) {
        html += tile(markText(meanOf(sorted)), "mean");
        html += tile(markText((sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2), "median");
    }
    html += tile(std::to_string(marks.notGraded()), "not graded", marks.notGraded() > 0);
    return "<div class=\"tiles\">\n" + html + "</div>\n";
}

/// A bar for each tenth of the points, and one for full marks.
std::string spread(const std::vector<double>& totals, double most) {
    constexpr int tallest = 130;
    std::array<int, 11> counts{};
    for (const double total : totals) ++counts.at(most > 0 ? std::clamp(10 * total / most + 1e-9, 0.0, 10.0) : 10);
    const int largest = std::max(1, std::ranges::max(counts));
    std::string bars;
    std::string labels;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        bars += counts[i] == 0 ? "<td></td>"
                               : fmt::format("<td>{}<i style=\"height: {}px\"></i></td>", counts[i],
                                             std::max(2, tallest * counts[i] / largest));
        labels += i == 10 ? "<th>100%</th>" : fmt::format("<th>{}–{}%</th>", 10 * i, 10 * i + 9);
    }
    return fmt::format("<section>\n<h2>Spread of marks</h2>\n<p class=\"soft\">Students by their share of the {} "
                       "points.</p>\n<table class=\"spread\">\n<tr>{}</tr>\n<tr>{}</tr>\n</table>\n</section>\n",
                       markText(most), bars, labels);
}

/// The answers that share a mistake's title. The one shown has the advice that most of them got.
std::string mistakeRow(const std::vector<const Mistake*>& group, std::size_t students) {
    std::map<std::string, int> uses;
    for (const Mistake* mistake : group) ++uses[mistake->advice];
    const Mistake& shown = **std::ranges::max_element(group, {}, [&](const Mistake* m) { return uses[m->advice]; });
    std::string words = "<b>" + escapedForMarkup(shown.title) + "</b>";
    if (!shown.message.empty()) words += "<p class=\"soft\">For example: " + escapedForMarkup(shown.message) + "</p>";
    if (!shown.advice.empty()) words += "<p>" + escapedForMarkup(shown.advice) + "</p>";
    return fmt::format("<tr><td>{}<i style=\"width: {}%\"></i></td><td>{}</td></tr>\n",
                       counted(std::ssize(group), "student"), 100 * group.size() / students, words);
}

std::string exerciseSection(const AssignedExercise& exercise, std::size_t index, const ClassMarks& marks) {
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

    std::string summary = "Nobody is graded yet.";
    if (!points.empty()) {
        summary = fmt::format(
            "Mean {} of {}. {} of {} have full marks.", markText(meanOf(points)), markText(exercise.points),
            std::ranges::count_if(points, [&](double mark) { return mark >= exercise.points; }), points.size());
    }
    std::string rows;
    for (const auto& group : groups) rows += mistakeRow(group, marks.students.size());
    if (!rows.empty()) summary += " The commonest first mistakes:";
    return fmt::format("<section>\n<h2>{}</h2>\n<p class=\"soft\">{}</p>\n{}</section>\n",
                       escapedForMarkup(exercise.unit.label()), summary,
                       rows.empty() ? "" : "<table class=\"mistakes\">\n" + rows + "</table>\n");
}

std::string attention(const std::vector<Notice>& notices) {
    if (notices.empty()) return "<section>\n<h2>Nothing needs your attention</h2>\n</section>\n";
    std::string items;
    for (std::size_t i = 0; i < std::min(notices.size(), noticesShown); ++i) {
        items += "<li>" + escapedForMarkup(noticeText(notices[i])) + "</li>\n";
    }
    if (notices.size() > noticesShown) {
        items += fmt::format("<li>And {} more, in attention.txt.</li>\n", notices.size() - noticesShown);
    }
    return "<section>\n<h2 class=\"warn\">Needs your attention</h2>\n<ul>\n" + items + "</ul>\n</section>\n";
}

std::string confinementLine(const std::optional<Level>& level) {
    if (!level) return "<p class=\"soft\">No answer has been run.</p>\n";
    if (level == Level::none) return "<p class=\"warn\">Confinement: none. Answers ran with your own rights.</p>\n";
    return "<p class=\"soft\">Graded on the simulator. Confinement: " + nameOf(*level) + ".</p>\n";
}

} // namespace

std::string overviewPage(const Assignment& assignment, const ClassMarks& marks) {
    std::vector<double> totals;
    for (const StudentMarks& student : marks.students) {
        if (student.total) totals.push_back(*student.total);
    }
    std::ranges::sort(totals);

    std::string page = fmt::format("{0}<title>{1}: overview</title>\n</head>\n<body>\n<h1>{1}</h1>\n", head,
                                   escapedForMarkup(assignment.name));
    page += confinementLine(marks.confinement) + tiles(marks, totals) + spread(totals, assignment.totalPoints());
    for (std::size_t i = 0; i < assignment.exercises.size(); ++i) {
        page += exerciseSection(assignment.exercises[i], i, marks);
    }
    return page + attention(marks.notices) + "</body>\n</html>\n";
}

} // namespace warpwise
