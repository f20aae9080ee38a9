// The instructor's own export from Canvas, Moodle or Blackboard, cut down to one column and filled in for upload.
#pragma once

#include "classroom/gradebook/upload_history.h"

namespace warpwise {

struct StudentTotal {
    std::string label;
    std::size_t row;             ///< Among the export's students.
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

    /// Only those who get a mark have a row. The history gains their marks.
    FilledGradebook filledWith(const std::vector<StudentTotal>& totals, UploadHistory& history) const;

    const ClassTable& table() const { return table_; }
    const GradeColumn& column() const { return column_; }

private:
    std::string lineOf(const CsvRow& row, const std::string& mark) const;
    std::string top() const;
    void noteLeftovers(const std::vector<StudentTotal>& totals, UploadHistory& history,
                       std::vector<Notice>& notices) const;

    ClassTable table_;
    GradeColumn column_{};
    double assignmentPoints_ = 0;
    std::optional<double> pointsPossible_;
};

} // namespace warpwise
