// Files that took time to make, each under a key of all that it was made from. Several processes may use one cache at
// once, and any may be killed. What cannot be read or written is a miss, never an error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

namespace warpwise {

class Key {
public:
    Key& add(std::string_view text);
    Key& addContentOf(const fs::path& file);

    /// For a program too large to read each time. Includes the time of the inode's last change, which no tool can set.
    Key& addIdentityOf(const fs::path& file);

    std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 0;
};

class BuildCache {
public:
    /// Storing trims only one of the `shelves`, each of which gets an equal share of `bytes`.
    BuildCache(fs::path folder, std::size_t bytes, unsigned shelves = 1);

    std::optional<std::string> load(const Key& key) const;

    /// The entry's own file, if it is whole: its bytes, and then a checksum. Another process may evict it at any time.
    std::optional<fs::path> find(const Key& key) const;

    /// Makes room by evicting what has gone unused for longest.
    void store(const Key& key, std::string_view bytes) const;

private:
    fs::path fileOf(const Key& key) const;

    fs::path folder_;
    std::size_t bytesAShelf_;
    unsigned shelves_;
};

} // namespace warpwise
