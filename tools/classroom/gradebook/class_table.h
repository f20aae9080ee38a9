// A CSV with a row for each student: whose export it is, and what its columns mean.
#pragma once

#include "classroom/gradebook/roster.h"

namespace warpwise {

struct ClassTable {
    const CsvRow& header() const { return rows.front(); }

    /// The first column with this title, whatever its case, accents and spacing.
    std::optional<std::size_t> column(std::string_view title) const;

    Platform platform = Platform::folders; ///< `folders` if it is no platform's export.
    std::vector<CsvRow> rows;              ///< From the header on.
    Roster roster;
    std::vector<std::size_t> rowOfStudent; ///< For each of the roster's rows, its place in `rows`.
};

/// Throws std::runtime_error if it names no student.
ClassTable readClassTable(const fs::path& file);

/// Blackboard's "Quiz 3 [Total Pts: 10 Score] |664617".
bool isBlackboardGradeTitle(const std::string& title);

} // namespace warpwise
