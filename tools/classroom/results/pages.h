// The results as web pages. They need no other file but each other, and run no script.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "classroom/results/class_marks.h"

namespace warpwise {

std::string overviewPage(const Assignment& assignment, const ClassMarks& marks);

/// For the instructor: one student's sources, with the findings at their lines. Those of hidden trials are among them.
std::string studentPage(const ClassPlan& plan, const ClassMarks& marks, const StudentMarks& student);

/// A student's alias follows from the secret and who they are. A group has one for all its members.
void giveAliases(ClassMarks& marks, const std::string& secret);
/// For the students, so it has no name but those aliases.
std::string leaderboardPage(const Assignment& assignment, const ClassMarks& marks);

/// Fills in `body`, a template as for renderMarkup(), inside the frame that all the pages share. The data needs a
/// "title".
std::string renderPage(std::string_view body, const nlohmann::json& data);

/// The address of a student's page, from within students/.
std::string linkTo(const StudentMarks& student);

} // namespace warpwise
