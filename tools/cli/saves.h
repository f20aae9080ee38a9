// Notices saves by reading the files: change events miss editors that save by renaming, and WSL's Windows drives.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/course/course.h"

namespace warpwise {

class Saves {
public:
    explicit Saves(const std::vector<Unit>& units);

    /// An exercise whose file has new content. It must be the same at two calls in a row, so that a file is not
    /// graded half written.
    std::optional<Unit> poll();

private:
    struct Watched {
        Unit unit;
        fs::path file;
        std::optional<std::string> reported;
        std::optional<std::string> lastSeen;
    };

    std::vector<Watched> watched_;
};

} // namespace warpwise
