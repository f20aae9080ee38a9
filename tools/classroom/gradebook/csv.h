// The cells of a table: the numbers in them, and how to write them as CSV.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace warpwise {

using CsvRow = std::vector<std::string>;

/// One row with its line end. A cell that a spreadsheet would run as a formula gets a leading apostrophe, and control
/// characters other than tabs and line ends are replaced.
std::string csvLine(const CsvRow& cells);

/// Reads "87.5", "87,5" and "1.000,00". A lone comma or point is the decimal one.
std::optional<double> numberIn(std::string_view cell);

/// With a decimal point and at most two decimals: "10", "7.5".
std::string cellFor(double number);

} // namespace warpwise
