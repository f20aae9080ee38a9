// Reads a zip piece by piece, and believes none of the sizes that it states.
#pragma once

#include <functional>

#include <miniz/miniz.h>

#include "classroom/download/entry.h"
#include "course/safe_files.h"

namespace warpwise {

/// Everything here throws Unreadable.
class ZipReader {
public:
    /// Takes the memory for its table of contents from `indexBytes`.
    ZipReader(OpenFile file, std::size_t& indexBytes);
    ZipReader(const ZipReader&) = delete;
    ZipReader& operator=(const ZipReader&) = delete;
    ~ZipReader();

    unsigned memberCount() const { return archive_.m_total_files; }

    /// As stored, in whatever encoding.
    std::string nameOf(unsigned member);
    Entry::Kind kindOf(unsigned member);

    /// The larger of its stated sizes, packed and unpacked. Reading it yields no more than that.
    std::uint64_t costOf(unsigned member);

    /// Passes on pieces until the end, or until `take` returns false. `take` must not throw.
    void read(unsigned member, const std::function<bool(std::string_view)>& take);

private:
    mz_zip_archive_file_stat statusOf(unsigned member);

    OpenFile file_;
    std::size_t largestAllocation_;
    mz_zip_archive archive_{};
};

} // namespace warpwise
