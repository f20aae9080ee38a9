// Lists all that one student sent, through folders and zips, within a budget of their own.
#pragma once

#include "classroom/download/uploads.h"

namespace warpwise {

struct SentFile {
    Entry entry;
    const Upload* upload;
    std::vector<std::string> folders; ///< Those around it, zips included, as the student named them.
    std::string name;
};

struct SentFiles {
    std::vector<SentFile> files;
    std::vector<std::string> problems; ///< A sentence for each thing that was not looked into.
    bool isIncomplete = false;         ///< An answer may lie in one of those.
    bool hasCourseFiles = false;       ///< Those of a checkout or bundle, which are not listed.
};

/// The result points into `uploads`.
SentFiles listSentFiles(const std::vector<Upload>& uploads);

} // namespace warpwise
