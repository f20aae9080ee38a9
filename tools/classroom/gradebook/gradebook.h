// The instructor's own export from Canvas, Moodle or Blackboard, filled in for upload.
#pragma once

#include "classroom/gradebook/class_table.h"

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

    Platform platform() const { return table_.platform; }
    const std::string& columnTitle() const { return table_.header()[column_]; }

    /// Its students, which can stand in for ROSTER=.
    const Roster& roster() const { return table_.roster; }

private:
    ClassTable table_;
    std::size_t column_ = 0;
    double assignmentPoints_ = 0;
    std::optional<double> pointsPossible_;
};

} // namespace warpwise
