// An instructor's corrections. They have a file of their own, which grading reads and never writes.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

struct Override {
    /// "overrides.toml:12"
    std::string place() const { return line == 0 ? file : file + ":" + std::to_string(line); }
    bool changesMark() const { return points || daysLate || extraDays || due || !rubric.empty(); }

    std::string student;    ///< A label, an id or a name, or a group's name.
    std::string exercise{}; ///< An assigned exercise's number, "08", however it was typed. Empty for the whole.
    std::optional<double> points{};
    std::optional<int> daysLate{};
    std::optional<int> extraDays{};
    std::optional<Moment> due{};
    std::map<std::string, double> rubric{}; ///< By the item's name.
    std::string comment{};
    std::string file = "overrides.toml";
    int line = 0;
    bool isForGroup = false; ///< It says so, which settles a name that a student has too.
};

fs::path overridesFileOf(const Assignment& assignment);

/// None if there is no file. Throws std::runtime_error, with the file and line.
std::vector<Override> loadOverrides(const Assignment& assignment);

} // namespace warpwise
