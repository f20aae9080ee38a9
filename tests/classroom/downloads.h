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

/// "lab1", of 20 points: 08-vector-add/add.cu and 09-scale/scale.cu.
Assignment twoExercises();

/// Takes in a download as its constructor runs.
struct Taken {
    explicit Taken(const fs::path& download, const Assignment& assignment = twoExercises());

    /// The members as a zip, or as the folder that unpacking it gives.
    Taken(const std::vector<RawMember>& members, bool isZipped, const Assignment& assignment = twoExercises());

    /// "label: 08=content 09=content" for each student, with "?" after one who may have sent more, between " | ".
    std::string summary() const;

    /// One a line.
    std::string noticesFor(const std::string& label) const;

    /// "name=content" for each file in the folder of the first student's answer.
    std::string filesBeside(const std::string& number) const;

    Folder staging;
    Intake intake;
};

} // namespace warpwise::testing
