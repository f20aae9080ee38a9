// What each student reads about their marks, and the same packed for a learning platform.
#pragma once

#include "classroom/assignment/zip_writer.h"
#include "classroom/results/class_marks.h"

namespace warpwise {

std::string feedbackFor(const ClassPlan& plan, const StudentMarks& student);

/// Under the names by which Canvas or Moodle finds whom each is for. Empty for any other download. It adds a notice
/// for whoever is left out.
std::vector<ZipMember> feedbackForUpload(const ClassPlan& plan, ClassMarks& marks);

} // namespace warpwise
