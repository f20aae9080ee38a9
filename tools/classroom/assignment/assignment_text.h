// Writes an assignment down: as its file, and as the front page of its bundle.
#pragma once

#include "classroom/assignment/assignment.h"

namespace warpwise {

/// In quotes, and escaped.
std::string tomlString(const std::string& text);

/// assignment.toml, with comments. It names the folder of each exercise that lies outside the checkout.
std::string instructorsFileOf(const Installation& installation, const Assignment& assignment);

/// The bundle's assignment.toml, which names no folder.
std::string studentsFileOf(const Assignment& assignment);

/// The bundle's README.md.
std::string frontPageOf(const Assignment& assignment);

} // namespace warpwise
