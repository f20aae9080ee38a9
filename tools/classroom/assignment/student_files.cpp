#include "classroom/assignment/student_files.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "grader/terminal.h"

namespace warpwise {
namespace {

std::string safeName(const std::string& label) {
    constexpr std::string_view harmless = " _-.,+@'()";
    std::string name = printable(label);
    std::size_t length = 120;
    while (length < name.size() && (name[length] & 0xC0) == 0x80) --length;
    name = name.substr(0, length);
    for (char& c : name) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x80 && std::isalnum(byte) == 0 && harmless.find(c) == std::string_view::npos) c = '_';
    }
    if (name.empty() || name.front() == '.' || name.front() == '-' || name.front() == ' ') name.insert(0, "_");
    if (name.back() == '.' || name.back() == ' ') name += '_';
    return name;
}

std::string folded(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    return name;
}

} // namespace

std::vector<std::string> fileNamesFor(const std::vector<std::string>& labels) {
    std::set<std::string> taken;
    std::vector<std::string> names(labels.size());
    // Labels that are safe as they stand choose first, so that nobody can take another's name with an odd one.
    for (const bool isOwnLabel : {true, false}) {
        for (std::size_t i = 0; i < labels.size(); ++i) {
            const std::string safe = safeName(labels[i]);
            if ((safe == labels[i]) != isOwnLabel) continue;
            names[i] = safe;
            for (int n = 2; !taken.insert(folded(names[i])).second; ++n) names[i] = safe + "~" + std::to_string(n);
        }
    }
    return names;
}

} // namespace warpwise
