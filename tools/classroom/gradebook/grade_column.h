// The columns of a platform's export that hold marks.
#pragma once

#include "classroom/gradebook/class_table.h"

namespace warpwise {

struct GradeColumn {
    std::size_t place;
    std::string name; ///< Its title without the id and the points.
    std::string id;
    std::string pointsPossible;
};

/// Throws std::runtime_error if the table is no platform's export.
std::vector<GradeColumn> gradeColumns(const ClassTable& table);

/// `option` is COLUMN=, or empty for the one titled like the assignment. Throws std::runtime_error.
GradeColumn chooseColumn(const ClassTable& table, const std::string& option, const std::string& assignmentName);

/// Nothing if the export does not say. Throws std::runtime_error if it is unclear.
std::optional<double> pointsPossibleOf(const GradeColumn& column);

} // namespace warpwise
