// Undoes what a person may have done to the columns of an export, since the platforms' imports go by them.
#pragma once

#include "classroom/gradebook/spreadsheet.h"

namespace warpwise {

/// Gives the English titles of a Canvas export or a Moodle worksheet their own order and spelling. The rows start with
/// the titles. Any other table stays as it is.
void restoreColumns(Sheet& rows);

} // namespace warpwise
