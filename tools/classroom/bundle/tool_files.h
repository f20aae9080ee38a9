// What a bundle takes of Warpwise itself.
#pragma once

#include "classroom/bundle/contents.h"

namespace warpwise {

/// What builds the tools, and the students' docs. Files that somebody left among them stay behind.
Contents toolFilesOf(const fs::path& root);

} // namespace warpwise
