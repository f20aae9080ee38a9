#include "base/scratch.h"

#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>

namespace warpwise {

namespace fs = std::filesystem;

Scratch::Scratch() {
    std::error_code unusable;
    fs::path parent = fs::canonical(fs::temp_directory_path(unusable), unusable);
    if (unusable || shellSafe(parent) != parent) parent = fs::canonical("/tmp");

    std::string name = parent / "warpwise-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "Could not make a folder in " + parent.string());
    }
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string shellSafe(std::string text) {
    constexpr std::string_view harmless = "/._-+";
    for (char& c : text) {
        if (std::isalnum(static_cast<unsigned char>(c)) == 0 && harmless.find(c) == std::string_view::npos) c = '_';
    }
    return text;
}

} // namespace warpwise
