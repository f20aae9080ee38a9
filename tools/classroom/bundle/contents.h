// A bundle's files, while they are being gathered.
#pragma once

#include <map>

#include "classroom/assignment/zip_writer.h"

namespace warpwise {

/// By path in the bundle.
using Contents = std::map<std::string, ZipMember>;

inline void addFile(Contents& contents, const std::string& path, const fs::path& file) {
    const bool isExecutable = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
    contents[path] = {path, readFile(file), isExecutable};
}

} // namespace warpwise
