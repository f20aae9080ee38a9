// The sheet in which a person marks the rubric's items. It lies beside the assignment's file.
#pragma once

#include "classroom/assignment/overrides.h"

namespace warpwise {

/// rubric.xlsx if there is one, and otherwise rubric.csv.
fs::path rubricSheetOf(const Assignment& assignment);

/// Its marks, as an override for each row and exercise. None without the file. Throws std::runtime_error, with the
/// file and the row's student.
std::vector<Override> loadRubricMarks(const Assignment& assignment);

/// Writes it with a blank row for each of these, unless it exists or there is no rubric.
void startRubricSheet(const Assignment& assignment, const std::vector<std::string>& students);

} // namespace warpwise
