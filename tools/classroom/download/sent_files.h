// Lists all that one student sent, through folders and archives, within a budget of their own.
#pragma once

#include "classroom/download/uploads.h"

namespace warpwise {

struct SentFile {
    Entry entry;
    const Upload* upload;
    std::vector<std::string> folders; ///< Those around it, archives included, as the student named them.
    std::string name;
    std::string nameAsSent{}; ///< Without a suffix that Canvas may have added.
};

/// Something that was not looked into.
struct Obstacle {
    const Upload* upload;
    std::string sentence;
    bool mayHideAnswer;
};

struct SentFiles {
    std::vector<SentFile> files;
    std::vector<Obstacle> obstacles;
    bool hasCourseFiles = false; ///< Those of a checkout or bundle, which are not listed.
};

/// The result points into `uploads`.
SentFiles listSentFiles(const std::vector<Upload>& uploads, Platform platform);

} // namespace warpwise
