// The passes that nvcc would run one after another, as `nvcc --dryrun` lists them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpwise {

struct Pass {
    /// In the order in which they can start. Passes of the first two kinds need nothing from others of their kind.
    enum class Kind { preprocessor, frontEnd, backEnd, hostCompiler };

    /// The file after an option such as "-o", or nothing.
    std::string fileAfter(const std::string& option) const;

    Kind kind;
    std::string line; ///< For a shell.
};

struct NvccPlan {
    std::map<std::string, std::string> variables;
    std::vector<Pass> passes; ///< In nvcc's order.
};

/// Nothing unless the listing has a known shape: an object, PTX or a cubin, from one file for one architecture.
std::optional<NvccPlan> readPlan(const std::string& listing);

} // namespace warpwise
