// Small changes to a solution, each of which is a mistake that a student could make.
#pragma once

#include <string>
#include <vector>

namespace warpwise::testing {

struct Mutant {
    int line = 0;
    std::string change; ///< The line as it is now, without its indentation, or "drop" and the line that is gone.
    std::string text;   ///< The whole file.
};

/// Changes only the lines that the skeleton lacks.
std::vector<Mutant> mutantsOf(const std::string& solution, const std::string& skeleton);

} // namespace warpwise::testing
