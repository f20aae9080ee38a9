#include "grader/installation.h"

#include <cstdlib>

#include "base/shell_words.h"
#include "grader/json.h"

namespace warpwise {
namespace {

/// The folder need not exist yet.
std::optional<fs::path> courseFromOption() {
    const char* value = std::getenv("WARPWISE_OPT_COURSE");
    if (value == nullptr || *value == '\0') return std::nullopt;
    std::string typed = value;
    const char* home = std::getenv("HOME");
    if (typed.starts_with("~/") && home != nullptr) typed.replace(0, 1, home); // Only bash expands it after "=".
    const fs::path folder = fs::weakly_canonical(fs::absolute(typed));
    return folder.has_filename() ? folder : folder.parent_path();
}

} // namespace

Installation Installation::at(const fs::path& root, const fs::path& build) {
    Installation installation;
    installation.root = fs::canonical(root);
    installation.build = fs::canonical(build);
    installation.cache = installation.build / "cache";
    installation.otherCourse = courseFromOption();
    readToolchain(readFile(build / "toolchain.json"), installation);
    return installation;
}

std::string Installation::courseOption() const {
    return course() == root ? "" : " COURSE=" + asTyped(shown(course()));
}

std::string Installation::shown(const fs::path& path) const {
    const fs::path inside = path.lexically_relative(root);
    return path.is_relative() || inside.empty() || *inside.begin() == ".." ? path : inside;
}

} // namespace warpwise
