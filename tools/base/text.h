// What std::string and std::filesystem lack: splitting, joining and trimming text, and reading and writing it whole.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpwise {

namespace fs = std::filesystem;

/// Both throw std::system_error.
std::string readFile(const fs::path& path);
void writeFile(const fs::path& path, std::string_view bytes);

/// Whether the path is the folder or is below it, once links are followed. Neither need exist.
bool liesIn(const fs::path& path, const fs::path& folder);

/// Lines without their ends, which may be LF or CRLF, and without a leading byte order mark.
std::vector<std::string> linesOf(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string trim(std::string_view text);
std::string trimEnd(std::string_view text);
std::string replaceAll(std::string text, std::string_view from, std::string_view to);
bool contains(std::string_view text, std::string_view part);

/// "1 trial", "6 trials".
std::string counted(long long count, std::string_view noun);

} // namespace warpwise
