// Finds whom each override is for.
#pragma once

#include "classroom/assignment/overrides.h"
#include "classroom/people/class_list.h"

namespace warpwise {

/// What the overrides say about one member of the class. The key is an exercise's number, or "" for the whole.
struct Correction {
    std::map<std::string, Override> overrides;
    std::map<std::string, std::string>
        doubts; ///< An override may be meant for this mark, which is why it is not final.
};

struct Corrections {
    std::vector<Correction> ofMember;
    std::vector<Notice> notices;
    /// An override that changes a mark fits nobody, so any mark may be the one that is wrong.
    bool hasStray = false;
};

Corrections correctionsFor(const std::vector<Override>& overrides, const std::vector<Member>& members,
                           const Assignment& assignment);

} // namespace warpwise
