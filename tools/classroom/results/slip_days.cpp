#include "classroom/results/slip_days.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/safe_files.h"
#include "base/source_text.h"
#include "classroom/people/known_people.h"

namespace warpwise {
namespace {

constexpr int formatOfSlipDays = 1;

fs::path slipDaysFileOf(const Assignment& assignment) {
    return assignment.folder / "slip-days.json";
}

bool setsSlipDays(const fs::path& file) {
    return fs::is_regular_file(file) &&
           std::ranges::any_of(linesOf(sourceText(readFile(file))), [](const std::string& line) {
               return contains(line.substr(0, line.find('#')), "slip_days");
           });
}

std::vector<Assignment> dueEarlierInTerm(const Installation& installation, const Assignment& assignment) {
    const auto turnOf = [](const Assignment& one) { return std::pair(one.due.value().clock, one.folder.filename()); };
    std::vector<Assignment> earlier;
    for (const fs::path& folder : fs::directory_iterator(assignment.folder.parent_path())) {
        if (!setsSlipDays(folder / "assignment.toml")) continue;
        Assignment other = loadAssignment(installation, folder / "assignment.toml");
        if (other.late.slipDays > 0 && other.late.term == assignment.late.term && turnOf(other) < turnOf(assignment))
            earlier.push_back(std::move(other));
    }
    std::ranges::sort(earlier, {}, turnOf);
    return earlier;
}

std::vector<SlipDays> spentOn(const Assignment& earlier, const std::vector<Enrolled>& people) {
    const fs::path file = slipDaysFileOf(earlier);
    const std::string name = earlier.folder.filename();
    if (!fs::exists(file))
        return {people.size(),
                {0, DaysLate::anyNumber, "Their slip days depend on " + name + ", so grade that first."}};
    Roster known;
    std::vector<SlipDays> listed;
    try {
        const auto json = nlohmann::json::parse(readFile(file));
        if (json.at("format") != formatOfSlipDays)
            throw std::runtime_error(file.string() + " is from a newer Warpwise.");
        for (const nlohmann::json& entry : json.at("students")) {
            known.rows.push_back(personInJson(entry));
            listed.push_back({entry.at("least"), entry.at("most"),
                              "Their slip days depend on how late " + name + " came, so settle that first."});
        }
    } catch (const nlohmann::json::exception&) {
        throw std::runtime_error(file.string() + " is damaged. Grade " + name + " again.");
    }
    std::vector<SlipDays> spent;
    for (const std::optional<std::size_t> row : known.rowsFor({"", people}))
        spent.push_back(row ? listed[*row] : SlipDays{});
    return spent;
}

} // namespace

std::vector<SlipDays> slipDaysLeft(const Installation& installation, const Assignment& assignment,
                                   const std::vector<Enrolled>& people) {
    std::vector<SlipDays> left(people.size(), {assignment.late.slipDays, assignment.late.slipDays});
    if (assignment.late.slipDays == 0) return left;
    for (const Assignment& earlier : dueEarlierInTerm(installation, assignment)) {
        const std::vector<SlipDays> spent = spentOn(earlier, people);
        for (std::size_t i = 0; i < left.size(); ++i) {
            left[i].least = std::max(0, left[i].least - spent[i].most);
            left[i].most = std::max(0, left[i].most - spent[i].least);
            if (spent[i].least != spent[i].most && left[i].doubt.empty()) left[i].doubt = spent[i].doubt;
        }
    }
    return left;
}

SlipDays slipDaysSpent(const Assignment& assignment, const SlipDays& left, const DaysLate& late) {
    const auto isInVain = [&](int days, int slips) { return assignment.shareAfter(std::max(0, days - slips)) == 0; };
    return {isInVain(late.most, left.least) ? 0 : std::min(left.least, late.least),
            isInVain(late.least, left.most) ? 0 : std::min(left.most, late.most)};
}

void saveSlipDays(const Assignment& assignment, const std::vector<std::pair<Enrolled, SlipDays>>& spent) {
    nlohmann::json students = nlohmann::json::array();
    for (const auto& [person, days] : spent) {
        students.push_back(jsonOfPerson(person));
        students.back().update({{"least", days.least}, {"most", days.most}});
    }
    replaceFile(slipDaysFileOf(assignment),
                nlohmann::json{{"format", formatOfSlipDays}, {"students", students}}.dump(1) + "\n");
}

} // namespace warpwise
