// Moodle's offline grading worksheet. Its titles are translated, so its columns are known by their order and content.
#pragma once

#include "classroom/gradebook/spreadsheet.h"

namespace warpwise {

/// "Participant 123" gives "123".
std::string participantIdIn(const std::string& cell);

bool isMoodleWorksheet(const Sheet& rows, std::size_t header);

struct WorksheetColumns {
    std::optional<std::size_t> name;  ///< Blind marking leaves it out.
    std::optional<std::size_t> due;   ///< There only if somebody has dates of their own.
    std::optional<std::size_t> grade; ///< Nothing unless it is in points.
    std::optional<std::size_t> maximum;
    std::optional<std::size_t> submitted; ///< "Last modified (submission)"
    std::optional<std::size_t> graded;    ///< "Last modified (grade)", without which Moodle refuses an upload.
    bool hasUnknownDates = false;         ///< One of them may be `due`.
};

/// The rows start with the titles.
WorksheetColumns worksheetColumns(const Sheet& rows);

/// The date at the end of a status such as "Submitted for grading - Extension granted until: DATE". Empty if the row
/// has none.
std::string extensionIn(const CsvRow& row, const WorksheetColumns& columns);

} // namespace warpwise
