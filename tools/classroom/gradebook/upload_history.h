// The marks that earlier runs wrote for upload. Any other mark in the platform's export was entered there by hand.
#pragma once

#include "classroom/gradebook/grade_column.h"

namespace warpwise {

class UploadHistory {
public:
    /// Throws std::runtime_error if it is damaged.
    static UploadHistory load(const fs::path& file);

    /// For results that kept no history: those marks in their upload that were the totals in their grades.csv.
    static UploadHistory ofLastRun(const fs::path& upload, const fs::path& grades, double assignmentPoints);

    std::string text() const;

    /// The student's, from the oldest to the newest.
    std::vector<double>& marksOf(const GradeColumn& column, const Enrolled& student);

private:
    std::map<std::string, std::map<std::string, std::vector<double>>> marks_;
};

} // namespace warpwise
