// Finds what an answer includes among the files that its student sent, whose names and folders may have changed on
// the way.
#pragma once

#include "classroom/download/sources.h"
#include "grader/source_set.h"

namespace warpwise {

struct SentSources {
    SourceSet set;
    std::vector<const SentFile*> used;   ///< The answer first, and then what went into the set.
    std::vector<const SentFile*> needed; ///< The same without headers that merely lie beside it.
    /// By the name in an #include: why no file stands for it, although one was sent.
    std::map<std::string, std::string> problems;
};

/// Throws Unreadable if the answer itself is.
SentSources gatherSent(const Assignment& assignment, const Candidate& answer, const SentFiles& sent,
                       const Survey& survey);

/// Whether it is one of common/'s, by its name.
bool isCourseHeader(const SentFile& file);

} // namespace warpwise
