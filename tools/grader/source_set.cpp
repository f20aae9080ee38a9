#include "grader/source_set.h"

#include <unistd.h>

#include <algorithm>
#include <deque>

#include "base/source_text.h"
#include "grader/settings.h"

namespace warpwise {
namespace {

constexpr std::size_t mostDirectives = 256;
constexpr std::size_t longestPath = 200;

struct Directive {
    std::size_t start; ///< Of the name, within its quotes.
    std::string name;
};

std::vector<Directive> directivesIn(const std::string& text) {
    const std::string code = withoutComments(text);
    std::vector<Directive> directives;
    std::size_t start = 0;
    for (const std::string& line : split(code, '\n')) {
        const std::size_t open = line.find('"');
        const std::size_t close = line.find('"', open + 1);
        std::string head = line.substr(0, open);
        std::erase_if(head, [](char c) { return c == ' ' || c == '\t'; });
        if (head == "#include" && close != std::string::npos && close - open < 4096) {
            directives.push_back({start + open + 1, line.substr(open + 1, close - open - 1)});
            std::ranges::replace(directives.back().name, '\\', '/');
        }
        if (directives.size() == mostDirectives) break;
        start += line.size() + 1;
    }
    return directives;
}

bool isCourseHeader(const fs::path& path) {
    return std::ranges::count(courseHeaders, path.filename().string()) > 0;
}

bool isPlain(const fs::path& path) {
    const std::string text = path;
    return path.is_relative() && path.has_filename() && text != "." && text.size() <= longestPath &&
           !contains(text, "..") && std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == '"'; });
}

class Gatherer {
public:
    Gatherer(std::string name, const IncludeFinder& find) : name_(std::move(name)), find_(find) {}

    SourceSet gather(std::string_view bytes, const std::vector<std::string>& spares,
                     const std::vector<std::string>& parts) {
        for (const std::string& part : parts) place("", part);
        set_.source = withIncludesPlaced(sourceText(bytes), "", name_);
        followWaiting();
        const SourceSet needed = set_;
        for (const std::string& spare : spares) {
            if (places_.size() < mostIncludedFiles && !isCourseHeader(spare)) place("", spare);
        }
        followWaiting();
        return {needed.source, set_.included, needed.notFound, needed.excess, needed.hasUnusualEncoding};
    }

private:
    void followWaiting() {
        for (; !waiting_.empty(); waiting_.pop_front()) {
            const fs::path& path = waiting_.front();
            std::string& text = set_.included.at(places_.at(path));
            text = withIncludesPlaced(text, path.parent_path(), places_.at(path));
        }
    }

    std::string withIncludesPlaced(const std::string& text, const fs::path& folder, const fs::path& ownPlace) {
        std::string changed;
        std::size_t done = 0;
        for (const auto& [start, name] : directivesIn(text)) {
            std::string wanted = fs::path(name).filename();
            if (!isCourseHeader(name)) {
                const std::optional<fs::path> target = place(folder, name);
                if (!target) continue;
                wanted = target->lexically_relative(ownPlace.parent_path());
            }
            changed += text.substr(done, start - done) + wanted;
            done = start + name.size();
        }
        return changed + text.substr(done);
    }

    std::optional<fs::path> place(const fs::path& folder, const std::string& name) {
        const std::optional<LocalFile> file = find_(folder, name);
        if (!file) {
            if (std::ranges::count(set_.notFound, name) == 0) set_.notFound.push_back(name);
            return std::nullopt;
        }
        if (places_.contains(file->path)) return places_.at(file->path);
        if (file->bytes.size() > sourceLimit || places_.size() == mostIncludedFiles) {
            set_.excess = file->bytes.size() > sourceLimit
                              ? "It includes " + name + ", which is larger than 1 MiB."
                              : "It includes more than " + counted(mostIncludedFiles, "file") + ".";
            return std::nullopt;
        }
        fs::path target = file->path;
        const fs::path leaf = isPlain(target.filename()) ? target.filename() : "file";
        for (int number = 1; !isFree(target); ++number) target = ("elsewhere-" + std::to_string(number)) / leaf;

        const std::string& text = set_.included[target] = sourceText(file->bytes);
        set_.hasUnusualEncoding |= linesOf(text) != linesOf(file->bytes);
        waiting_.push_back(file->path);
        return places_[file->path] = target;
    }

    /// One name cannot be both a file and a folder.
    bool isFree(const fs::path& path) const {
        const auto clashes = [mine = path.string() + "/"](const fs::path& other) {
            return mine.starts_with(other.string() + "/") || other.string().starts_with(mine);
        };
        return isPlain(path) && !clashes(name_) &&
               std::ranges::none_of(places_, [&](const auto& taken) { return clashes(taken.second); });
    }

    std::string name_;
    const IncludeFinder& find_;
    SourceSet set_;
    std::map<fs::path, fs::path> places_; ///< From a file's own path to its path in the set.
    std::deque<fs::path> waiting_;
};

} // namespace

bool isHeader(const std::string& name) {
    std::string extension = fs::path(name).extension();
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return !name.starts_with('.') && (extension == ".h" || extension == ".cuh" || extension == ".hpp");
}

std::vector<std::string> includesIn(const std::string& text) {
    std::vector<std::string> names;
    for (const Directive& directive : directivesIn(text)) names.push_back(directive.name);
    return names;
}

void SourceSet::writeIncluded(const fs::path& folder) const {
    fs::create_directories(folder);
    for (const auto& [path, text] : included) {
        fs::create_directories((folder / path).parent_path());
        writeFile(folder / path, text);
    }
}

SourceSet gatherSources(const std::string& name, std::string_view bytes, const IncludeFinder& find,
                        const std::vector<std::string>& spares, const std::vector<std::string>& parts) {
    return Gatherer(name, find).gather(bytes, spares, parts);
}

SourceSet gatherSources(const fs::path& file, std::string_view bytes, const fs::path& common,
                        const std::function<bool(const fs::path&)>& mayRead) {
    const fs::path home = fs::canonical(fs::absolute(file).parent_path());
    const auto find = [&](const fs::path& folder, const std::string& name) -> std::optional<LocalFile> {
        for (const fs::path& place : {home / folder, home, common}) {
            const fs::path path = (place / name).lexically_normal();
            std::error_code absent;
            if (!fs::is_regular_file(path, absent) || access(path.c_str(), R_OK) != 0 || !mayRead(path)) continue;
            const bool isHuge = fs::file_size(path) > sourceLimit;
            return LocalFile{path.lexically_relative(home),
                             isHuge ? std::string(sourceLimit + 1, ' ') : readFile(path)};
        }
        return std::nullopt;
    };
    std::vector<std::string> headers;
    std::error_code unlisted;
    for (const fs::directory_entry& entry : fs::directory_iterator(home, unlisted)) {
        if (isHeader(entry.path().filename())) headers.push_back(entry.path().filename());
    }
    std::ranges::sort(headers);
    return gatherSources(file.filename().string(), bytes, find, headers);
}

} // namespace warpwise
