// A source and the local files that it includes, as one folder that compiles anywhere. make check, make submit and
// make grade all gather them here, so they agree on what an answer consists of.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/text.h"

namespace warpwise {

constexpr std::size_t mostIncludedFiles = 32;

/// The files in common/. A student's header never takes the place of one of them.
inline const std::vector<std::string> courseHeaders = {"check.h", "ladder.h"};

/// By its extension: .h, .cuh or .hpp.
bool isHeader(const std::string& name);

/// What the text's `#include "..."` lines name, with slashes for backslashes.
std::vector<std::string> includesIn(const std::string& text);

struct LocalFile {
    fs::path path; ///< From the source's folder, in normal form. It may lead out of it.
    std::string bytes;
};

/// Finds the file that `#include "name"` means in a file of `folder`, which is given as LocalFile::path is.
using IncludeFinder = std::function<std::optional<LocalFile>(const fs::path& folder, const std::string& name)>;

struct SourceSet {
    /// Makes the folder, and writes `included` into it.
    void writeIncluded(const fs::path& folder) const;

    std::string source;
    std::map<fs::path, std::string> included; ///< No path leads out of the folder, or is the source's.
    std::vector<std::string> notFound;        ///< Mostly the toolkit's and the system's, and the course's never.
    std::string excess;                       ///< A sentence, if a file was left out for a bound.
    bool hasUnusualEncoding = false;          ///< The compiler would misread an included file's original.
};

/// All texts come out as sourceText() gives them. A file from outside the folder moves into it, and the lines that
/// include it are changed to match. `spares` come along if there is room, since a macro may name them. `parts`
/// are needed as if the source included them.
SourceSet gatherSources(const std::string& name, std::string_view bytes, const IncludeFinder& find,
                        const std::vector<std::string>& spares, const std::vector<std::string>& parts = {});

/// The same from the disk, searching as the compiler does, with the headers beside the file for spares. Only files
/// that `mayRead` accepts are found.
SourceSet gatherSources(const fs::path& file, std::string_view bytes, const fs::path& common,
                        const std::function<bool(const fs::path&)>& mayRead);

} // namespace warpwise
