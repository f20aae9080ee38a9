// Small changes to a solution, each of which is a mistake that a student could make.
#pragma once

#include <string>
#include <vector>

namespace warpwise {

struct Mutant {
    int line = 0;
    std::string change; ///< The line as it is now, without its indentation, or "drop" and the line that is gone.
    std::string text;   ///< The whole file.
};

/// With a space on each side of each operator, which the changes look for. It compiles as it did.
std::string withSpacedOperators(const std::string& source);

/// Changes only the lines that the skeleton lacks.
std::vector<Mutant> mutantsOf(const std::string& solution, const std::string& skeleton);

} // namespace warpwise
