#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace warpwise {

struct ZipMember {
    std::string path;
    std::string bytes;
    bool isExecutable = false;
};

/// The same members give the same bytes.
std::string bytesOfZip(const std::vector<ZipMember>& members);

/// The file appears whole or not at all. Throws std::runtime_error.
void writeZip(const fs::path& file, const std::vector<ZipMember>& members);

} // namespace warpwise
