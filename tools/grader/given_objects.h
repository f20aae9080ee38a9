// Compiles once what is the same for every answer to a lab. A harness's library may have dozens of sources.
#pragma once

#include "grader/settings.h"
#include "grader/submission.h"

namespace warpwise {

/// Moves from the tree's sources to its objects the instructor's host sources that include nothing of the student's.
/// If they do not compile, the tree stays as it is, and the answer's own build says why.
void takeGivenObjects(SourceTree& tree, const Installation& installation, const Exercise& exercise,
                      const Settings& settings);

} // namespace warpwise
