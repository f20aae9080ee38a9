// A student's answers, as files for the zip that they hand in.
#pragma once

#include "classroom/assignment/zip_writer.h"
#include "grader/course/course.h"

namespace warpwise {

struct AnswerPack {
    std::vector<ZipMember> members; ///< Each answer and the files that it includes, under exercises/NN-name/.
    std::vector<std::string> warnings;
};

/// `root` is the student's checkout or bundle.
AnswerPack packAnswers(const std::vector<Unit>& units, const fs::path& root);

/// "week3-Jane-Doe.zip". It is never the bundle's own name.
std::string zipNameFor(const std::string& assignment, const std::string& student);

} // namespace warpwise
