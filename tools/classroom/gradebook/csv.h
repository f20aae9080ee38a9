// CSV as platforms export it and as spreadsheets save it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/text.h"

namespace warpwise {

using CsvRow = std::vector<std::string>;

/// Takes UTF-8, UTF-16 and Windows-1252, and commas, semicolons or tabs. The rows are UTF-8 and equally long, without
/// blank rows or empty columns at the end. Throws std::runtime_error.
std::vector<CsvRow> parseCsv(std::string_view bytes);

/// The same, and its errors name the file.
std::vector<CsvRow> readCsv(const fs::path& file);

/// One row with its line end. A cell that a spreadsheet would run as a formula gets a leading apostrophe, and control
/// characters other than tabs and line ends are replaced.
std::string csvLine(const CsvRow& cells);

/// Reads "87.5", "87,5" and "1.000,00". A lone comma or point is the decimal one.
std::optional<double> numberIn(std::string_view cell);

/// With a decimal point and at most two decimals: "10", "7.5".
std::string cellFor(double number);

} // namespace warpwise
