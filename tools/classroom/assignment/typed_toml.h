// The TOML files that an instructor edits by hand, in whatever editor.
#pragma once

#include "base/toml_table.h"

namespace warpwise {

/// As parseToml, but it takes any encoding that an editor saves in, and mends the lines that TOML refuses although
/// their meaning is plain: curly quotes, no-break spaces, and values without quotes. A valid line is never changed.
toml::table parseTypedToml(const fs::path& file, const std::string& kind);

} // namespace warpwise
