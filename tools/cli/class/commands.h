// The instructor's commands. Each returns the process's exit status, or throws std::runtime_error.
#pragma once

#include <cstdlib>
#include <string>

#include <fmt/format.h>

#include "grader/installation.h"

namespace warpwise {

/// One of make's variables, such as NAME, as it was typed. Empty if it was not given.
inline std::string option(const std::string& name) {
    const char* value = std::getenv(("WARPWISE_OPT_" + name).c_str());
    return value == nullptr ? "" : value;
}

/// Not every shell expands a ~ that follows an equals sign.
inline fs::path pathOption(const std::string& name) {
    const std::string text = option(name);
    const char* home = std::getenv("HOME");
    return text.starts_with("~/") && home != nullptr ? home + text.substr(1) : text;
}

inline fs::path inputOption(const std::string& name) {
    fs::path path = pathOption(name);
    if (path.empty() || fs::exists(path)) return path;
    throw std::runtime_error(
        fmt::format("{}={} does not exist. A path starts from the course's top folder.", name, path.string()));
}

int assignCommand(const Installation& installation);
int newExerciseCommand(const Installation& installation);
int selfCheckCommand(const Installation& installation);
int gradeCommand(const Installation& installation);

/// For a cluster. The first grades the part of the class that SHARE=i/n names, with i from 0, and writes no results.
/// The second grades nothing, and writes the results.
int gradeShareCommand(const Installation& installation);
int gradeCollectCommand(const Installation& installation);

int autogradeCommand(const Installation& installation);
int gradescopeCommand(const Installation& installation);
int classroom50Command(const Installation& installation);
int prepareJudgesCommand(const Installation& installation);

} // namespace warpwise
