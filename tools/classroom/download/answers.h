// Picks each exercise's answer from one student's files and copies it out, or says why there may be one that it cannot.
#pragma once

#include "classroom/download/sources.h"

namespace warpwise {

/// What holds for every student of a download.
struct Download {
    const Assignment& assignment;
    std::vector<Wanted> wanted = wantedBy(assignment);
    Platform platform = Platform::folders;
    bool mayLackEarlierAttempts = false;
};

/// Makes a subfolder of `staging` for each answer, and adds what it did not use to `notices`.
Handin collectAnswers(const Download& download, const Sender& sender, const fs::path& staging,
                      std::vector<Notice>& notices);

} // namespace warpwise
