#include "grader/installation.h"

#include "grader/json.h"

namespace warpwise {

Installation Installation::at(const fs::path& root, const fs::path& build) {
    Installation installation;
    installation.root = fs::canonical(root);
    installation.build = fs::canonical(build);
    readToolchain(readFile(build / "toolchain.json"), installation);
    return installation;
}

std::string Installation::shown(const fs::path& path) const {
    const fs::path inside = path.lexically_relative(root);
    return path.is_relative() || inside.empty() || *inside.begin() == ".." ? path : inside;
}

} // namespace warpwise
