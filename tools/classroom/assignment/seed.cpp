#include "classroom/assignment/seed.h"

#include <random>
#include <stdexcept>

#include <fmt/format.h>

#include "base/safe_files.h"
#include "grader/course/git_guard.h"

namespace warpwise {
namespace {

fs::path seedFileOf(const Assignment& assignment) {
    return assignment.folder / "seed";
}

/// Git ignores the bundle as it does the seed, so in a clone only the comments that `make assign` writes can tell.
bool wasPacked(const Assignment& assignment) {
    const std::string text = readFile(assignment.folder / "assignment.toml");
    return fs::exists(assignment.folder / (assignment.name + ".zip")) || contains(text, "make assign NAME=") ||
           contains(text, "# docs/assignments.md");
}

std::runtime_error lossOfSeed(const Assignment& assignment, const char* state) {
    const std::optional<fs::path> copies = GitBackup(assignment.folder).folder();
    const std::string source = copies && fs::exists(*copies / "seed")
                                   ? copies->string() + ", which has your overrides.toml too"
                                   : "a backup, or from course/seed in the Gradescope zip";
    return std::runtime_error(fmt::format("{} is {}. The trials' inputs are drawn from it, so another seed can change "
                                          "marks. Put it back from {}. To go on with a new seed: make assign NAME={} "
                                          "SEED=new",
                                          seedFileOf(assignment).string(), state, source, assignment.name));
}

std::string contentOf(const fs::path& file) {
    return trim(join(linesOf(readFile(file)), "\n"));
}

} // namespace

void makeSeed(const Assignment& assignment) {
    const fs::path file = seedFileOf(assignment);
    if (fs::exists(file) && !contentOf(file).empty()) return;
    std::random_device random;
    const fs::path draft = writeNumberedFile(assignment.folder / "seed.tmp", "");
    fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
    writeFile(draft, fmt::format("{:08x}{:08x}{:08x}{:08x}\n", random(), random(), random(), random()));
    // Unlike a rename, a link never replaces: graders that start together all get the first one's seed.
    std::error_code noLink;
    fs::create_hard_link(draft, file, noLink);
    if (!fs::exists(file) || contentOf(file).empty()) fs::rename(draft, file); // Some file systems have no links.
    fs::remove(draft);
}

std::string privateSeedOf(const Assignment& assignment, bool wasGraded) {
    if (!fs::exists(seedFileOf(assignment))) {
        if (wasGraded || wasPacked(assignment)) throw lossOfSeed(assignment, "missing");
        makeSeed(assignment);
    }
    std::string seed = contentOf(seedFileOf(assignment));
    if (seed.empty()) throw lossOfSeed(assignment, "empty");
    return seed;
}

} // namespace warpwise
