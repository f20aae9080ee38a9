#include "classroom/gradebook/upload_history.h"

#include <algorithm>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "classroom/gradebook/names.h"

namespace warpwise {
namespace {

bool isLabelOf(const std::string& label, const Enrolled& student) {
    const auto isKey = [&](const std::string& key) { return mailboxOf(key) == mailboxOf(label); };
    return label.ends_with("_" + student.id) || label.ends_with("(" + student.id + ")") ||
           std::ranges::any_of(student.keys, isKey) || canBeNameOf(label, student.name);
}

} // namespace

UploadHistory UploadHistory::load(const fs::path& file) {
    UploadHistory history;
    const std::string refusal = file.string() + " is damaged, or was written by a newer Warpwise. If you delete it, "
                                                "the marks in the gradebook may count as entered by hand.";
    try {
        const nlohmann::json json = nlohmann::json::parse(readFile(file));
        if (json.at("format") != 1) throw std::runtime_error(refusal);
        json.at("marks").get_to(history.marks_);
    } catch (const nlohmann::json::exception&) {
        throw std::runtime_error(refusal);
    }
    return history;
}

UploadHistory UploadHistory::ofLastRun(const fs::path& upload, const fs::path& grades, double assignmentPoints) {
    UploadHistory history;
    if (!fs::exists(upload) || !fs::exists(grades)) return history;
    const Sheet totals = parseCsv(readFile(grades));
    try {
        const ClassTable table = readClassTable(upload);
        for (const GradeColumn& column : gradeColumns(table)) {
            const double possible = numberIn(column.pointsPossible).value_or(0);
            const double scale = possible > 0 && assignmentPoints > 0 ? possible / assignmentPoints : 1;
            for (std::size_t i = 0; i < table.rowOfStudent.size(); ++i) {
                const Enrolled& student = table.roster.rows[i];
                const std::string& cell = table.rows[table.rowOfStudent[i]][column.place];
                const auto isSource = [&](const CsvRow& row) {
                    const std::optional<double> total = numberIn(row.back());
                    return total && cellFor(*total * scale) == cell && isLabelOf(row.front(), student);
                };
                if (std::ranges::any_of(totals, isSource))
                    history.marksOf(column, student) = {numberIn(cell).value_or(0)};
            }
        }
    } catch (const std::runtime_error&) {
        return {}; // It had no marks, or a person has made something else of it.
    }
    return history;
}

std::string UploadHistory::text() const {
    return nlohmann::json{{"format", 1}, {"marks", marks_}}.dump(1, ' ', true,
                                                                 nlohmann::json::error_handler_t::replace) +
           "\n";
}

// A column's id outlasts a change of its title. A worksheet has only one column, whose title is in the user's language.
std::vector<double>& UploadHistory::marksOf(const GradeColumn& column, const Enrolled& student) {
    const std::string key = !student.participantId.empty() ? "worksheet" : column.id.empty() ? column.name : column.id;
    const bool isBlackboard = student.participantId.empty() && student.canvasId.empty() && !student.username.empty();
    return marks_[key][isBlackboard ? student.username : student.id.empty() ? student.name : student.id];
}

} // namespace warpwise
