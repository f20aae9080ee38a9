#include "simulator/ir/source_map.h"

#include <unistd.h>

namespace warpwise::ir {
namespace {

// Wherever a toolkit is installed, its headers lie beside or below cuda_runtime.h.
std::string pathInsideToolkit(const std::string& file) {
    for (size_t slash = file.rfind('/'); slash != std::string::npos && slash > 0; slash = file.rfind('/', slash - 1)) {
        if (access((file.substr(0, slash) + "/cuda_runtime.h").c_str(), F_OK) == 0) return file.substr(slash);
    }
    return {};
}

Author classify(const std::string& file) {
    const auto mentions = [](const std::string& path, const char* part) { return path.find(part) != path.npos; };
    const std::string inside = pathInsideToolkit(file);
    if (mentions(inside, "/cub/") || mentions(inside, "/thrust/")) return Author::algorithm;
    const bool generated = mentions(file, "tmpxft_") || mentions(file, ".cudafe1.");
    const bool compilers =
        file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") || mentions(file, "/include/c++/");
    return !inside.empty() || generated || compilers || file.empty() ? Author::system : Author::user;
}

} // namespace

LocationId SourceMap::intern(const std::string& file, unsigned line) {
    const auto [entry, isNew] =
        ids_.try_emplace({file, static_cast<int>(line)}, static_cast<LocationId>(locations_.size()));
    if (isNew) locations_.push_back(entry->first);
    return entry->second;
}

Author SourceMap::authorOf(const std::string& file) {
    const auto [entry, isNew] = authors_.try_emplace(file);
    if (isNew) entry->second = classify(file);
    return entry->second;
}

} // namespace warpwise::ir
