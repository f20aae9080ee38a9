// Where the course and the built tools are, and which compilers set-up chose.
#pragma once

#include <string>
#include <vector>

#include "course/text.h"

namespace warpwise {

struct Installation {
    /// Reads toolchain.json. Throws if set-up has not written it.
    static Installation at(const fs::path& root, const fs::path& build);

    /// A path as a student would type it: from the checkout's top, if it lies inside.
    std::string shown(const fs::path& path) const;

    fs::path root;
    fs::path build;
    std::string nvcc;
    std::string nvccVersion;
    fs::path cudaLib;
    std::string cxx;
    std::vector<std::string> trialCompileFlags;
    std::vector<std::string> trialLinkFlags;
};

} // namespace warpwise
