// Downloads for the tests of intake: zips as no honest program would write them, and what comes of reading them.
#pragma once

#include "classroom/download/intake.h"
#include "support/workbench.h"

namespace warpwise::testing {

struct RawMember {
    std::string path;
    std::string bytes;
    unsigned mode = 0100644;
    unsigned flags = 0;
    std::optional<unsigned> statedSize = {};
    unsigned crcError = 0;
    unsigned repeats = 1; ///< The content is `bytes` so many times over.
};

std::string zipOf(const std::vector<RawMember>& members);

/// In the format that the name's extension stands for.
std::string archiveOf(const std::string& name, const std::vector<RawMember>& members);

/// A RAR 4 archive with one stored file. libarchive writes none.
std::string rarOf(const std::string& path, const std::string& bytes);

/// A whole program that defines the function. Taken::summary shows only its body.
std::string programWith(const std::string& function, const std::string& body);

/// "lab1", of 20 points: 08-vector-add/add.cu with addAll, and 09-scale/scale.cu with scaleAll. Their skeletons' bodies
/// are "// TODO".
Assignment twoExercises();

/// Takes in a download as its constructor runs.
struct Taken {
    explicit Taken(const fs::path& download, const Assignment& assignment = twoExercises());

    /// The members as a zip, or as the folder that unpacking it gives.
    Taken(const std::vector<RawMember>& members, bool isZipped, const Assignment& assignment = twoExercises());

    /// "label: 08=content 09?" for each student, between " | ". The "?" marks an exercise that is in doubt.
    std::string summary() const;

    /// One a line.
    std::string noticesFor(const std::string& label) const;

    /// "name=content" for each file in the folder of the first student's answer.
    std::string filesBeside(const std::string& number) const;

    Folder staging;
    Intake intake;
};

} // namespace warpwise::testing
