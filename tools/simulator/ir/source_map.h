// Lines of the user's source, as small numbers that fit beside each byte's history.
#pragma once

#include "report/finding.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warpwise::ir {

using LocationId = uint32_t;
constexpr LocationId noLocation = 0;

enum class Author : uint8_t {
    user,
    system,   // the toolkit's and the compiler's headers, whose lines mean nothing to a student
    algorithm // CUB and Thrust, which are also trusted
};

class SourceMap {
public:
    LocationId intern(const std::string& file, unsigned line);
    const Location& operator[](LocationId id) const { return locations_[id]; }
    const std::vector<Location>& locations() const { return locations_; }
    Author authorOf(const std::string& file);

    // A line in its file, with comments blanked out. All three are empty if the file cannot be read.
    struct Text {
        std::string_view before, line, onwards;
    };
    Text textAt(LocationId id) const;

private:
    mutable std::map<std::string, std::string> texts_;
    std::vector<Location> locations_{1};
    std::map<Location, LocationId> ids_;
    std::map<std::string, Author> authors_;
};

} // namespace warpwise::ir
