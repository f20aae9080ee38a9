// Finds sources that are the same but for names, numbers, comments and layout. docs/variants.md states the rules.
#pragma once

#include <string>
#include <vector>

namespace warpwise {

/// What anybody's answer may resemble without being a copy.
struct CommonGround {
    std::vector<std::string> skeletons;
    std::vector<std::string> lessons;
    std::vector<std::string> solutions;
};

struct Likeness {
    std::vector<std::size_t> answers; ///< Places among those that were compared, in rising order.
    bool isLikeASolution = false;
};

/// Each set has two or more answers, or is like a solution.
std::vector<Likeness> likenessesAmong(const std::vector<std::string>& answers, const CommonGround& ground);

} // namespace warpwise
