// The instructor's own export from Canvas, Moodle or Blackboard, filled in for upload.
#pragma once

#include "classroom/roster.h"

namespace warpwise {

struct StudentTotal {
    Identity student;
    std::optional<double> total; ///< Out of the assignment's points. Nothing if the student is not graded.
};

struct FilledGradebook {
    std::string csv; ///< The whole file.
    int marksEntered = 0;
    std::vector<Notice> notices; ///< Any scaling, and everyone who got no mark.
};

class Gradebook {
public:
    /// `column` is COLUMN=, or empty for the one titled like the assignment. Throws std::runtime_error.
    Gradebook(const fs::path& file, const std::string& column, const Assignment& assignment);

    /// `download` is where the students' ids come from: Intake::platform.
    FilledGradebook filledWith(Platform download, const std::vector<StudentTotal>& totals) const;

    Platform platform() const { return platform_; }
    const std::string& columnTitle() const { return table_.front()[column_]; }

    /// Its students, which can stand in for ROSTER=.
    const Roster& roster() const { return roster_; }

private:
    Platform platform_ = Platform::canvas;
    std::vector<CsvRow> table_;            ///< From the header on.
    std::vector<std::size_t> rowOfStudent_; ///< For each of the roster's rows, its place in the table.
    Roster roster_;
    std::size_t column_ = 0;
    double assignmentPoints_ = 0;
    std::optional<double> pointsPossible_;
};

} // namespace warpwise
