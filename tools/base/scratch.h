#pragma once

#include <filesystem>
#include <string>

namespace warpwise {

/// A private temporary folder, removed with this object. Its path means nothing to a shell, which nvcc needs.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

/// The text with `_` for each character that a shell or a list of flags could misread.
std::string shellSafe(std::string text);

} // namespace warpwise
