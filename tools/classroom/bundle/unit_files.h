// What a bundle takes of a lesson and its exercise: what their manifests name, what the page links to in its own
// folder, and the headers that those files include. A mention in a comment or in prose brings in nothing.
#pragma once

#include "classroom/bundle/contents.h"
#include "grader/course/course.h"
#include "grader/installation.h"

namespace warpwise {

/// Returns notes for the instructor. Throws std::runtime_error if a source includes a file that may not be packed.
std::vector<std::string> addUnit(Contents& contents, const Installation& installation, const Unit& unit);

} // namespace warpwise
