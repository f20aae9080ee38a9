#include "classroom/assignment/private_files.h"

#include <iostream>
#include <system_error>

#include "grader/course/git_guard.h"

namespace warpwise {

void guardPrivateFiles(const fs::path& assignmentFolder) {
    try {
        hideFromGit(assignmentFolder, {"/assignment*.toml"});
        const GitBackup backup(assignmentFolder);
        for (const char* name : {"seed", "overrides.toml", "variants.json", "rubric.csv", "rubric.xlsx"}) {
            if (fs::exists(assignmentFolder / name)) backup.keep(name);
        }
    } catch (const std::system_error& problem) {
        // An assistant may grade from a folder that only the instructor can write to.
        std::cerr << "Note: " << problem.what()
                  << ". Mind that git neither publishes nor deletes the seed and overrides.toml.\n";
    }
}

} // namespace warpwise
