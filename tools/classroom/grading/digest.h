// SHA-256, as 64 hexadecimal digits. Each call starts sha256sum, so ask for many at once.
#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace warpwise {

std::vector<std::string> digestsOfFiles(const std::vector<fs::path>& files);
std::vector<std::string> digestsOfTexts(const std::vector<std::string>& texts);

/// Of the names and the contents of the files in each folder and below it, wherever that folder lies.
std::vector<std::string> digestsOfFolders(const std::vector<fs::path>& folders);

/// The ordinary files in a folder and below it, sorted. None if there is no such folder.
std::vector<fs::path> filesUnder(const fs::path& folder);

} // namespace warpwise
