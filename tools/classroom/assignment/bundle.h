// The part of the course that an assignment needs, as files for a zip.
#pragma once

#include "classroom/assignment/assignment.h"
#include "classroom/assignment/zip_writer.h"

namespace warpwise {

/// A checkout that works alone, with assignment.toml at its top: the tools, and the assigned lessons and exercises
/// with fresh skeletons. It has no solution, known-wrong answer, seed or history.
std::vector<ZipMember> bundleOf(const Installation& installation, const Assignment& assignment);

} // namespace warpwise
