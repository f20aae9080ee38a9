// An archive of any usual kind, read once from start to end by libarchive. Its files go one after another into a
// nameless temporary file, so no path from it is ever written to, and none of the sizes that it states is believed.
#pragma once

#include "base/descriptor.h"
#include "classroom/download/entry.h"

namespace warpwise {

/// A stretch of an open file.
struct Extent {
    /// Fewer than `most` bytes only at the end. Throws std::system_error.
    std::string read(std::uint64_t from, std::size_t most) const;

    int descriptor = -1;
    std::uint64_t start = 0;
    std::uint64_t size = 0;
};

class Archive {
public:
    struct Member {
        std::string path; ///< In UTF-8, with slashes.
        Entry::Kind kind;
        Extent bytes{};                ///< All of an archive, and of another file enough to tell that it is too large.
        const char* problem = nullptr; ///< Why the bytes cannot be had, as Unreadable words it.
    };

    /// A compressed file that is no archive, such as a.cu.gz, gives one member, called after `name`. Throws Unreadable,
    /// or std::system_error if the temporary disk fails.
    Archive(const Extent& packed, const std::string& name, Budget& budget);

    const std::vector<Member>& members() const { return members_; }

private:
    Descriptor spool_;
    std::vector<Member> members_;
};

} // namespace warpwise
