// Reads CSV files and Excel workbooks, through the program csvtk.
#pragma once

#include "classroom/gradebook/csv.h"

namespace warpwise {

/// UTF-8 rows of equal length, without blank rows, and without empty columns at either side.
using Sheet = std::vector<CsvRow>;

/// Throws std::runtime_error.
Sheet parseCsv(const std::string& text, char separator = ',');

/// Each table that the file may hold: a workbook's sheets, or the text as split at commas, at semicolons and at tabs.
/// Only the titles that the caller expects can tell which is meant. Throws std::runtime_error, which names the file.
std::vector<Sheet> sheetsIn(const fs::path& file);

} // namespace warpwise
