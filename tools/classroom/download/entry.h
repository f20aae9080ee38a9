// Folders on disk and archives as one kind of tree, which is only ever read. No link is followed.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>

#include "base/text.h"
#include "classroom/download/file_names.h"

namespace warpwise {

/// The fault of what was sent, as opposed to this machine's. Its text continues a path: "is damaged".
struct Unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// What one student's files may still cost.
struct Budget {
    std::size_t entries = 20'000;
    int archives = 50;
    std::uint64_t unpackedBytes = 512 << 20; ///< What comes out of archives, and goes to temporary files.
    std::uint64_t indexBytes = 8 << 20;      ///< Archives' tables of contents, which stay in memory.
};

class Archive;

struct Entry {
    enum class Kind { file, folder, link, special, escaping };

    /// The download itself, a folder or an archive, as a folder. Throws Unreadable.
    static Entry top(const fs::path& download);

    /// A folder's, sorted by name and without the junk that systems and editors leave. Throws Unreadable.
    std::vector<Entry> children(std::size_t most) const;

    /// An archive as a folder. `ownName` is its name without what a platform put before it. Throws Unreadable.
    Entry opened(Budget& budget, const std::string& ownName) const;

    /// The same within the larger bounds of a whole class.
    Entry openedAsDownload() const;

    /// A file's first `most` bytes. Throws Unreadable.
    std::string read(std::size_t most) const;

    bool isFolder() const { return kind == Kind::folder; }
    bool isArchive() const { return kind == Kind::file && isArchiveName(name); }

    Kind kind = Kind::folder;
    std::string name;   ///< UTF-8.
    std::string origin; ///< Its path in the download, in UTF-8.

    std::string onDisk;
    std::shared_ptr<const Archive> archive;
    std::vector<unsigned> members; ///< The archive's members that are this file, or lie in this folder.
    std::size_t depthInArchive = 0;
};

/// "a/b", or the one that is not empty.
std::string pathOf(const std::string& folder, const std::string& name);

} // namespace warpwise
