// Writes that lose nothing, whenever the process or the machine stops. All throw std::system_error.
#pragma once

#include <cstdio>
#include <memory>

#include "base/text.h"

namespace warpwise {

/// A reader sees the old content or the new, and never a part.
void replaceFile(const fs::path& file, std::string_view bytes);

/// Writes "name.1.ext" beside `file`, or with the first number that is free, and returns that path.
fs::path writeNumberedFile(const fs::path& file, std::string_view bytes);

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// Waits for the lock, which lasts until the file is closed.
[[nodiscard]] OpenFile lockFile(const fs::path& file);

} // namespace warpwise
