#include "classroom/download/file_names.h"

#include <algorithm>
#include <regex>
#include <set>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

/// No file system allows more, and std::regex needs a bound.
constexpr std::size_t longestName = 255;

constexpr const char* canvasSuffix = R"(-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}))";

/// Takes out the first `suffix` that only extensions follow.
std::string without(const std::regex& suffix, const std::string& name) {
    if (name.size() > longestName) return name;
    return std::regex_replace(name, suffix, "", std::regex_constants::format_first_only);
}

std::regex beforeExtensions(const std::string& pattern) {
    return std::regex("(" + pattern + R"()(?=(\.\w+)*$))");
}

} // namespace

std::string extensionOf(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : asciiLower(name.substr(dot));
}

bool isJunk(const std::string& name) {
    static const std::set<std::string> junk = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini",        ".git",
                                               ".vscode",  ".idea",     ".vs",       ".ipynb_checkpoints", ".deps"};
    return name.starts_with("._") || junk.contains(asciiLower(name));
}

bool isArchiveName(const std::string& name) {
    static const std::set<std::string> extensions = {".zip", ".zipx", ".rar", ".7z", ".tar", ".tgz", ".txz", ".tbz2"};
    return extensions.contains(extensionOf(name)) || isCompressedName(name);
}

bool isCompressedName(const std::string& name) {
    static const std::set<std::string> extensions = {".gz", ".xz", ".bz2", ".zst"};
    return extensions.contains(extensionOf(name));
}

std::string withoutCanvasSuffix(const std::string& name) {
    static const std::regex suffix = beforeExtensions(canvasSuffix);
    return without(suffix, name);
}

std::vector<std::string> spellingsOf(const std::string& name) {
    static const std::regex suffix =
        beforeExtensions(canvasSuffix + std::string(R"(| ?\(\d+\)|( -)? copy( \d+)?|\.txt$)"));
    std::vector<std::string> spellings{asciiLower(name)};
    while (spellings.size() < 6) {
        std::string shorter = without(suffix, spellings.back());
        if (shorter == spellings.back()) break;
        spellings.push_back(std::move(shorter));
    }
    return spellings;
}

bool hasWords(const std::string& name, const std::string& phrase) {
    const auto kindOf = [](char c) { return c >= '0' && c <= '9' ? 0 : c >= 'A' && c <= 'Z' ? 1 : 2; };
    std::string spaced;
    for (const char c : name.substr(0, longestName)) {
        const int before = spaced.empty() ? kindOf(c) : kindOf(spaced.back());
        if (before != kindOf(c) && (before != 1 || kindOf(c) == 0)) spaced += ' ';
        spaced += c;
    }
    const std::vector<std::string> words = foldedWords(spaced);
    const std::string wanted = folded(phrase);
    for (std::size_t first = 0; first < words.size(); ++first) {
        std::string run;
        for (std::size_t i = first; i < words.size() && run.size() < wanted.size(); ++i) run += words[i];
        if (run == wanted) return true;
    }
    return false;
}

} // namespace warpwise
