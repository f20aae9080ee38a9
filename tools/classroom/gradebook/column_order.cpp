#include "classroom/gradebook/column_order.h"

#include <algorithm>
#include <numeric>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

std::size_t placeOf(const std::string& title, const CsvRow& titles) {
    return std::ranges::find(titles, folded(title), folded) - titles.begin();
}

/// Those of the platform whose export this is, or none. A list of one's own may have Student, ID and Section too.
CsvRow platformsTitles(const CsvRow& titles) {
    const auto has = [&](const char* title) { return placeOf(title, titles) < titles.size(); };
    if (has("ID") && has("Section") && (has("Student") || has("LastName")) &&
        (has("SIS Login ID") || has("Current Score"))) {
        return {"Student",      "LastName",       "FirstName",    "ID",     "SIS User ID",
                "SIS Login ID", "Integration ID", "Root Account", "Section"};
    }
    if (!has("Identifier") || !has("Maximum grade")) return {};
    return {"Identifier",
            "Full name",
            "ID number",
            "Email address",
            "Status",
            "Due date",
            "Group",
            "Grade",
            "Maximum grade",
            "Last modified (submission)",
            "Last modified (grade)"};
}

} // namespace

void restoreColumns(Sheet& rows) {
    const CsvRow known = platformsTitles(rows[0]);
    if (known.empty()) return;
    std::vector<std::size_t> ranks;
    for (std::string& title : rows[0]) {
        ranks.push_back(placeOf(title, known));
        title = ranks.back() < known.size() ? known[ranks.back()] : replaceAll(replaceAll(title, "（", "("), "）", ")");
    }
    std::vector<std::size_t> knownRanks = ranks;
    std::erase(knownRanks, known.size());
    if (ranks[0] < known.size() && std::ranges::is_sorted(knownRanks)) return;
    std::vector<std::size_t> order(ranks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t column) { return ranks[column]; });
    for (CsvRow& row : rows) {
        const CsvRow cells = row;
        for (std::size_t i = 0; i < order.size(); ++i) row[i] = cells[order[i]];
    }
}

} // namespace warpwise
