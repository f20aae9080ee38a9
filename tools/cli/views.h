// Pieces of text that several commands show.
#pragma once

#include <string>

#include "cli/student.h"
#include "grader/terminal.h"

namespace warpwise {

/// Each line as it stands, but indented and made printable.
std::string indented(std::string_view text, std::size_t indent = 2);

std::string progressBar(const Standings& standings, const Style& style);

/// A row for each exercise, with a mark at the current one.
std::string overview(const Standings& standings, const std::optional<Unit>& current, const Style& style);

/// " SEED=n" if a trial failed, which only that seed repeats. Else empty.
std::string seedOption(const Report& report);

/// The command that draws a failed check's run, or nothing if no program ran. `subject` is like "-08 FILE=my.cu".
std::string pointerToPicture(const Report& report, const std::string& subject);

/// "Passed.", and the solution's explanation.
std::string passWithExplanation(const Installation& installation, const Unit& unit, const Style& style);

} // namespace warpwise
