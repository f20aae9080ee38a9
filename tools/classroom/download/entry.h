// Folders on disk and zips as one kind of tree, which is only ever read. No link is followed.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>

#include "course/text.h"

namespace warpwise {

/// The fault of what was sent, as opposed to this machine's. Its text continues a path: "is damaged".
struct Unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// What one student's files may still cost.
struct Budget {
    std::size_t entries = 20'000;
    int archives = 50;
    std::uint64_t unpackedBytes = 512 << 20; ///< Zips within zips, which go to temporary files.
    std::size_t indexBytes = 8 << 20;        ///< Zips' tables of contents, which stay in memory.
};

class ZipReader;

struct Entry {
    enum class Kind { file, folder, link, special, escaping };

    /// The download itself, a folder or a zip, as a folder. Throws Unreadable.
    static Entry top(const fs::path& download);

    /// A folder's, sorted by name and without the junk that systems and editors leave. Throws Unreadable.
    std::vector<Entry> children(std::size_t most) const;

    /// A zip file as a folder. Throws Unreadable.
    Entry opened(Budget& budget) const;

    /// A file's first `most` bytes. Throws Unreadable.
    std::string read(std::size_t most) const;

    bool isFolder() const { return kind == Kind::folder; }
    bool isZip() const;
    bool isArchive() const; ///< A zip, or one of the kinds that are not opened.

    Kind kind = Kind::folder;
    std::string name;   ///< UTF-8.
    std::string origin; ///< Its path in the download, in UTF-8.

    std::string onDisk;
    std::shared_ptr<ZipReader> zip;
    std::vector<unsigned> members; ///< The zip's members that are this file, or lie in this folder.
    std::size_t depthInZip = 0;
};

/// From the last dot on, in lower case.
std::string extensionOf(const std::string& name);

/// "a/b", or the one that is not empty.
std::string pathOf(const std::string& folder, const std::string& name);

} // namespace warpwise
