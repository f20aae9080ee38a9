#include "classroom/platforms/platform_json.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "classroom/assignment/lateness.h"
#include "classroom/grading/marking.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string textOf(const OrderedJson& json) {
    return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

Moment momentIn(const OrderedJson& text) {
    const std::optional<Moment> moment = parseMoment(text.get<std::string>());
    if (!moment) throw std::runtime_error("submission_metadata.json has " + text.dump() + " in place of a time.");
    return *moment;
}

/// The students' own due dates, where they have extensions, and otherwise the assignment's.
std::vector<Moment> dueDatesIn(const OrderedJson& metadata) {
    const OrderedJson::json_pointer dueDate("/assignment/due_date");
    std::vector<Moment> dates;
    for (const OrderedJson& user : metadata.value("users", OrderedJson::array())) {
        if (user.contains(dueDate) && user.at(dueDate).is_string()) dates.push_back(momentIn(user.at(dueDate)));
    }
    if (dates.empty()) dates.push_back(momentIn(metadata.at(dueDate)));
    return dates;
}

std::string summaryFor(const Scorecard& card, const Lateness& lateness) {
    std::string text = card.totalText() + "\n";
    if (!card.total()) text += "Submit again, and tell your instructor if this stays.\n";
    if (lateness.days > 0) {
        text += counted(lateness.days, "day") + " late: " + markText(100 * lateness.share) + "% of the score counts.\n";
    }
    for (const std::string& notice : card.notices) text += printable(notice) + "\n";
    return text;
}

OrderedJson gradescopeTest(const ScorecardRow& row) {
    OrderedJson test = {{"name", row.exercise.unit.label()},
                        {"name_format", "text"},
                        {"max_score", row.exercise.points},
                        {"output", row.text()},
                        {"output_format", "text"}};
    if (row.points) {
        test["score"] = *row.points;
        test["status"] = row.hasPassed ? "passed" : "failed";
    }
    return test;
}

/// Until it is published, Gradescope shows no total either. So sending answers again and again reveals nothing.
OrderedJson hiddenTest(const ScorecardRow& row) {
    return {{"name", row.exercise.unit.label() + ": hidden trials"},
            {"name_format", "text"},
            {"max_score", row.hiddenMost},
            {"score", row.hiddenPoints},
            {"visibility", "after_published"}};
}

} // namespace

Lateness latenessOnGradescope(const Assignment& assignment, std::string_view metadata) {
    try {
        const OrderedJson json = OrderedJson::parse(metadata);
        const Moment submitted = momentIn(json.at("created_at"));
        std::vector<int> days;
        for (const Moment& due : dueDatesIn(json)) {
            days.push_back(daysLate(assignment, due, submitted).least);
        }
        const int fewest = std::ranges::min(days);
        return {fewest, assignment.shareAfter(fewest)};
    } catch (const OrderedJson::exception& problem) {
        throw std::runtime_error(std::string("submission_metadata.json cannot be read: ") + problem.what());
    }
}

std::vector<Enrolled> sendersOnGradescope(std::string_view metadata) {
    try {
        const OrderedJson json = OrderedJson::parse(metadata);
        std::vector<Enrolled> senders;
        for (const OrderedJson& user : json.at("users")) {
            const auto text = [&](const char* key) {
                return user.contains(key) && user.at(key).is_string() ? user.at(key).get<std::string>() : "";
            };
            Enrolled& sender = senders.emplace_back();
            sender.name = text("name");
            sender.keys = {text("email"), text("sid")};
            std::erase(sender.keys, "");
        }
        return senders;
    } catch (const OrderedJson::exception& problem) {
        throw std::runtime_error(std::string("submission_metadata.json cannot be read: ") + problem.what());
    }
}

std::string gradescopeResults(const Scorecard& card, const Lateness& lateness) {
    // Without the formats, kernel<<<1, 8>>> would be read as HTML. A hidden test would hide the total from the
    // student, so what is for the staff goes in extra_data.
    OrderedJson results = {{"output", summaryFor(card, lateness)},
                           {"output_format", "text"},
                           {"test_output_format", "text"},
                           {"test_name_format", "text"},
                           {"visibility", "visible"},
                           {"stdout_visibility", "hidden"},
                           {"extra_data", {{"days_late", lateness.days}}},
                           {"tests", OrderedJson::array()}};
    if (card.confinement) results["extra_data"]["confinement"] = nameOf(*card.confinement);
    if (!card.fault.empty()) results["extra_data"]["fault"] = card.fault;
    double hidden = 0;
    for (const ScorecardRow& row : card.rows) {
        results["tests"].push_back(gradescopeTest(row));
        if (row.hiddenMost > 0 && row.points) results["tests"].push_back(hiddenTest(row));
        hidden += row.hiddenPoints;
        if (!card.hasLeaderboard || !row.costOverPar) continue;
        results["leaderboard"].push_back({{"name", row.exercise.unit.label() + ": cost, in % of the solution's"},
                                          {"value", percentOfPar(*row.costOverPar)},
                                          {"order", "asc"}});
    }
    if (const std::optional<double> total = card.total())
        results["score"] = roundedMark((*total + hidden) * lateness.share);
    return textOf(results);
}

std::string classroom50Result(const Scorecard& card, const std::map<std::string, std::string>& facts) {
    OrderedJson result = {{"schema", "classroom50/result/v1"}};
    for (const auto& [name, value] : facts) result[name] = value;
    OrderedJson tests = OrderedJson::array();
    long long score = 0;
    long long most = 0;
    for (const ScorecardRow& row : card.rows) {
        if (!row.points) throw std::logic_error("Classroom 50 has no way to say that an exercise was not graded.");
        const long long earned = std::llround(*row.points);
        const long long worth = std::llround(row.exercise.points);
        tests.push_back({{"test-name", row.exercise.unit.label()},
                         {"passed", row.hasPassed},
                         {"score", earned},
                         {"max-score", worth}});
        score += earned;
        most += worth;
    }
    result["score"] = score;
    result["max-score"] = most;
    result["tests"] = tests;
    return textOf(result);
}

} // namespace warpwise
