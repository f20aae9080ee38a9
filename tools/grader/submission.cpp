#include "grader/submission.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "base/source_text.h"
#include "grader/settings.h"
#include "grader/source_set.h"

namespace warpwise {
namespace {

struct Folder {
    const char* inScratch;
    const char* shownAs;
};

constexpr Folder source{"source/", ""};
constexpr Folder beside{"beside/", ""};
constexpr Folder common{"common/", "common/"};

std::string safeNameFor(const fs::path& file) {
    const std::string stem = shellSafe(file.stem()).substr(0, 100);
    return (stem.empty() || stem[0] == '-' || stem[0] == '.' ? "_" : "") + stem + ".cu";
}

std::string lineAt(const std::vector<std::string>& lines, int number) {
    return number >= 1 && number <= std::ssize(lines) ? lines[number - 1] : "";
}

std::vector<std::string> linesOfHeader(const fs::path& file) {
    std::error_code unreadable;
    const std::uintmax_t size = fs::file_size(file, unreadable);
    return unreadable || size > sourceLimit ? std::vector<std::string>{} : linesOf(sourceText(readFile(file)));
}

/// By a line directive, or by a .loc in assembly, whose keyword could be pasted together.
bool canRenameLines(const std::string& text) {
    std::string tight = "\n" + replaceAll(text, "\\\n", "");
    std::erase_if(tight, [](char c) { return c != '\n' && std::isspace(static_cast<unsigned char>(c)) != 0; });
    for (const char* start : {"\n#", "*/#"}) {
        for (std::size_t at = tight.find(start); at != std::string::npos; at = tight.find(start, at + 1)) {
            if (contains("l/0123456789", tight.substr(tight.find('#', at) + 1, 1))) return true;
        }
    }
    return contains(tight, "asm") || contains(tight, "##") || contains(tight, "%:");
}

void copyHeaders(const fs::path& from, const fs::path& to) {
    fs::create_directory(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
        if (isHeader(entry.path().filename())) writeFile(to / entry.path().filename(), readFile(entry.path()));
    }
}

} // namespace

Submission::Submission(const Installation& installation, const fs::path& file, const Confinement& confinement)
    : sandbox_(confinement, scratch_.path()),
      name_(file.filename()),
      copy_(scratch_ / source.inScratch / safeNameFor(file)) {
    problem_ = load(file, installation.shown(file));
    if (problem_) return;

    // A confined compiler could not follow a link out of the scratch folder, so it gets copies, and only of what lies
    // in the file's own folder.
    const fs::path home = fs::absolute(file).parent_path();
    const fs::path commonHome = installation.root / "common";
    const SourceSet sources = gatherSources(file, text_, commonHome, [&](const fs::path& included) {
        return !sandbox_.confines() || liesIn(included, home);
    });
    // The simulator knows the toolkit's folder by this header.
    canRenameItsLines_ = canRenameLines(text_) || std::ranges::any_of(sources.included, [](const auto& header) {
                             return header.first.filename() == "cuda_runtime.h" || canRenameLines(header.second);
                         });
    const bool copies = sandbox_.confines() || (sources.hasUnusualEncoding && sources.excess.empty());
    fs::create_directory(copy_.parent_path());
    writeFile(copy_, copies ? sources.source : text_);
    if (copies) {
        sources.writeIncluded(scratch_ / beside.inScratch);
        copyHeaders(commonHome, scratch_ / common.inScratch);
    } else {
        fs::create_directory_symlink(home, (scratch_ / beside.inScratch).parent_path());
        fs::create_directory_symlink(commonHome, (scratch_ / common.inScratch).parent_path());
    }
}

std::optional<Finding> Submission::load(const fs::path& file, const std::string& shown) {
    const auto refusal = [&](const char* title, const char* what, const char* advice) {
        return Finding{FindingKind::compileError, title, shown + " " + what, advice};
    };
    std::error_code unreadable;
    if (!fs::exists(file, unreadable)) {
        return refusal("missing file", "does not exist.",
                       "Is the name right? A path starts from the course's top folder.");
    }
    if (!fs::is_regular_file(file)) return refusal("not a file", "is not an ordinary file.", "Name a .cu file.");
    if (access(file.c_str(), R_OK) != 0) return refusal("unreadable file", "cannot be read.", "Who owns it?");
    if (fs::file_size(file) > sourceLimit) {
        return Finding{FindingKind::limit, "file too large", shown + " is larger than 1 MiB.",
                       "Is this really the source file?"};
    }

    text_ = sourceText(readFile(file));
    if (text_.find('\0') != std::string::npos) {
        return refusal("not source code", "is a binary file, not text.", "Is it a compiled program, or an archive?");
    }
    lines_ = linesOf(text_);
    if (trim(join(lines_, "")).empty()) return refusal("empty file", "is empty.", "Did your editor save it?");
    return std::nullopt;
}

std::vector<std::string> Submission::includeFlags() const {
    // -iquote, because with -I a student's program called `vector` would hide <vector>.
    return {"-Xcompiler=-iquote" + (scratch_ / beside.inScratch).string(),
            "-I" + (scratch_ / common.inScratch).string(),
            "-Xcompiler=-fmacro-prefix-map=" + (scratch_ / source.inScratch).string() + "=",
            "-Xcompiler=-fmacro-prefix-map=" + (scratch_ / beside.inScratch).string() + "="};
}

std::optional<Location> Submission::locate(const std::string& named, int line) const {
    std::string path = withoutAlias(named);
    // With CUDA 12, ld and nm give the student's line, but the name of the file that nvcc made from theirs.
    if (path == copy_ || path.ends_with(".cudafe1.cpp")) return Location{name_, line, lineAt(lines_, line)};
    // A #line directive can name any path, and its text would be quoted to the student.
    if (sandbox_.confines()) path = fs::path(path).lexically_normal();
    for (const Folder& folder : {source, beside, common}) {
        if (path.starts_with((scratch_ / folder.inScratch).string())) {
            return Location{inOwnTerms(path), line, lineAt(linesOfHeader(path), line)};
        }
    }
    return std::nullopt;
}

std::vector<Location> Submission::locate(const std::vector<Location>& places) const {
    std::vector<Location> located;
    located.reserve(places.size());
    for (const Location& place : places) {
        // The simulator names only the user's own code, so any other path is a header that NVCCFLAGS led to.
        located.push_back(locate(place.file, place.line).value_or(place));
    }
    return located;
}

std::vector<std::string> Submission::linesOfFile(const std::string& path) const {
    return withoutAlias(path) == copy_ || path.ends_with(".cudafe1.cpp") ? lines_ : linesOfHeader(withoutAlias(path));
}

std::string Submission::inOwnTerms(std::string text) const {
    text = replaceAll(withoutAlias(text), copy_.string(), name_);
    for (const Folder& folder : {source, beside, common}) {
        text = replaceAll(text, (scratch_ / folder.inScratch).string(), folder.shownAs);
    }
    return replaceAll(text, scratch_.path().string() + "/", "");
}

std::string Submission::withAlias(const std::string& text) const {
    return replaceAll(text, scratch_.path().string(), folderAlias);
}

std::string Submission::withoutAlias(const std::string& text) const {
    return replaceAll(text, folderAlias, scratch_.path().string());
}

} // namespace warpwise
