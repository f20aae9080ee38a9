// A student's answers, as files for the zip that they hand in.
#pragma once

#include "classroom/assignment/assignment.h"
#include "classroom/assignment/zip_writer.h"

namespace warpwise {

struct AnswerPack {
    std::vector<ZipMember> members; ///< Each as exercises/NN-name/file.
    std::vector<std::string> warnings;
};

AnswerPack packAnswers(const Assignment& assignment);

/// "week3-Jane-Doe.zip". It is never the bundle's own name.
std::string zipNameFor(const Assignment& assignment, const std::string& student);

} // namespace warpwise
