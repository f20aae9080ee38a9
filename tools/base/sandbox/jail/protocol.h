// warpwise-jail [OPTION VALUE]... -- PROGRAM ARGUMENTS...
#pragma once

#include <string_view>

namespace warpwise::jail {

constexpr const char* role = "--role"; ///< "compiler" or "program"
constexpr const char* folder = "--folder";
constexpr const char* user = "--user";
constexpr const char* group = "--group";
/// With any of these two, Landlock denies all that they do not name.
constexpr const char* read = "--read";
constexpr const char* write = "--write";

/// Written to standard output once every restriction holds, just before the program starts.
constexpr std::string_view ready = "confined\n";

} // namespace warpwise::jail
