// A table with a row for each student: whose export it is, and what its columns mean.
#pragma once

#include "classroom/gradebook/moodle_worksheet.h"
#include "classroom/gradebook/roster.h"

namespace warpwise {

/// What a column holds.
enum class Field {
    none,
    name,
    firstName,
    lastName,
    id,
    canvasId,
    username,
    email,
    participant,
    group,
    submitted,
    due,
    assignment
};

/// Whether it says who a row's student is.
bool identifies(Field field);

struct ClassTable {
    const CsvRow& header() const { return rows.front(); }

    /// The first column with this title, whatever its case, accents and spacing.
    std::optional<std::size_t> column(std::string_view title) const;

    Platform platform = Platform::folders; ///< `folders` if it is no platform's export.
    Sheet rows;                            ///< From the header on.
    std::vector<Field> fields;
    WorksheetColumns worksheet; ///< Only for Moodle.
    Roster roster;
    std::vector<std::size_t> rowOfStudent; ///< For each of the roster's rows, its place in `rows`.
};

/// Throws std::runtime_error if it names no student.
ClassTable readClassTable(const fs::path& file);

/// In a Moodle worksheet whose language is unknown, takes the column that has the senders' names for the groups.
void findGroupColumn(ClassTable& table, const std::vector<std::string>& senders);

/// Blackboard's "Quiz 3 [Total Pts: 10 Score] |664617".
bool isBlackboardGradeTitle(const std::string& title);

} // namespace warpwise
