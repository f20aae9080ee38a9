// Picks each exercise's answer from one student's files, and copies it out.
#pragma once

#include "classroom/download/sent_files.h"

namespace warpwise {

/// The files in common/. A student's header of such a name would take the place of the course's.
inline const std::vector<std::string> courseHeaders = {"check.h", "ladder.h"};

/// Those that the file could answer, by its name and the folders around it.
std::vector<const AssignedExercise*> exercisesFor(const Assignment& assignment, const SentFile& file);

/// Makes a subfolder of `staging` for each answer, and adds what it did not use to `notices`.
Handin collectAnswers(const Assignment& assignment, const Sender& sender, const fs::path& staging,
                      std::vector<Notice>& notices);

} // namespace warpwise
