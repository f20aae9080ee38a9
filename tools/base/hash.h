// A hash that may be stored. Unlike std::hash, it is the same with every compiler and on every machine.
#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace warpwise {

/// To hash several texts, give each the hash of those before it as its seed. It is not cryptographic.
inline std::uint64_t stableHash(std::string_view bytes, std::uint64_t seed = 0) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace warpwise
