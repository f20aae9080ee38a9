// Makes a unit of a lab that an instructor has already. docs/labs.md says what the folder may hold.
#pragma once

#include "grader/course/course.h"
#include "grader/installation.h"

namespace warpwise {

struct LabOrigin {
    fs::path folder;
    std::string flags;
    std::string arguments; ///< For each case without its own. A {} stands for the file that the case consists of.
};

/// Returns what the instructor should know. Throws std::runtime_error, and then leaves nothing behind.
std::vector<std::string> importLab(const Installation& installation, const Unit& unit, const LabOrigin& origin);

} // namespace warpwise
