// leaderboard.html
#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "classroom/grading/digest.h"
#include "classroom/grading/marking.h"
#include "classroom/results/pages.h"

namespace warpwise {
namespace {

constexpr std::array colours = {"Amber", "Azure", "Coral",  "Golden", "Indigo", "Jade",
                                "Olive", "Ruby",  "Silver", "Teal",   "Umber",  "Violet"};
constexpr std::array animals = {"Badger", "Crane", "Dolphin", "Falcon", "Gecko",  "Heron",
                                "Ibex",   "Lynx",  "Marten",  "Otter",  "Puffin", "Wombat"};

constexpr std::string_view leaderboardTemplate = R"(<h1>{{ title }}</h1>
<p class="soft">The answers that pass, by their counted cost beside the solution's. Less is better. Your alias is in your feedback.</p>
## for exercise in exercises
<section>
<h2>{{ exercise.label }}</h2>
<div class="wide"><table class="list">
<tr><th>Place</th><th>Alias</th><th>Cost</th></tr>
## for row in exercise.rows
<tr><td>{{ row.place }}</td><td>{{ row.alias }}</td><td>{{ row.percent }}%</td></tr>
## endfor
</table></div>
</section>
## endfor
)";

} // namespace

void giveAliases(ClassMarks& marks, const std::string& secret) {
    std::vector<std::string> subjects;
    subjects.reserve(marks.students.size());
    for (const StudentMarks& student : marks.students) subjects.push_back(secret + "\nalias\n" + student.sourcesName);
    const std::vector<std::string> digests = digestsOfTexts(subjects);
    std::map<std::string, std::string> holders;
    for (std::size_t i = 0; i < digests.size(); ++i) {
        StudentMarks& student = marks.students[i];
        for (std::uint64_t number = std::stoull(digests[i].substr(0, 12), nullptr, 16); student.alias.empty();
             ++number) {
            const std::string alias =
                fmt::format("{} {} {}", colours.at(number % colours.size()),
                            animals.at(number / colours.size() % animals.size()), 100 + number / 1000 % 900);
            if (holders.emplace(alias, student.sourcesName).first->second == student.sourcesName) student.alias = alias;
        }
    }
}

std::string leaderboardPage(const Assignment& assignment, const ClassMarks& marks) {
    nlohmann::json page = {{"title", assignment.name + ": leaderboard"}, {"exercises", nlohmann::json::array()}};
    for (std::size_t i = 0; i < assignment.exercises.size(); ++i) {
        std::set<std::pair<double, std::string>>
            entries; // Ties go by alias, since the students' order would name them.
        for (const StudentMarks& student : marks.students) {
            if (const std::optional<double> cost = student.marks[i].costOverPar)
                entries.emplace(percentOfPar(*cost), student.alias);
        }
        nlohmann::json rows;
        for (const auto& [percent, alias] : entries) {
            const auto place = 1 + std::distance(entries.begin(), entries.lower_bound({percent, ""}));
            rows.push_back({{"place", place}, {"alias", alias}, {"percent", markText(percent)}});
        }
        if (!entries.empty())
            page["exercises"].push_back({{"label", assignment.exercises[i].unit.label()}, {"rows", rows}});
    }
    return renderPage(leaderboardTemplate, page);
}

} // namespace warpwise
