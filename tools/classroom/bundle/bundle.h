// The part of the course that an assignment needs, as files for a zip.
#pragma once

#include <map>

#include "classroom/assignment/assignment.h"
#include "classroom/assignment/zip_writer.h"

namespace warpwise {

struct Bundle {
    std::vector<ZipMember> members;
    /// For the instructor: the files that a link or an include brought in, and the links that lead nowhere.
    std::vector<std::string> notes;
};

/// A checkout that works alone, with assignment.toml at its top: the tools, and the assigned lessons and exercises
/// with fresh skeletons. It has no solution, known-wrong answer, seed or history. Throws std::runtime_error if a
/// packed source includes a file that may not be packed.
Bundle bundleOf(const Installation& installation, const Assignment& assignment);

/// Parts the exercises that have variants from that bundle, since each student gets those separately.
class VariantBundles {
public:
    VariantBundles(const Installation& installation, const Assignment& assignment);

    Bundle common() const;
    /// The lesson and the exercise of one variant, to be unpacked beside the common part.
    const std::vector<ZipMember>& membersOf(const Unit& variant);

private:
    const Installation& installation_;
    const Assignment& assignment_;
    Bundle whole_;
    std::map<fs::path, std::vector<ZipMember>> packed_;
};

} // namespace warpwise
