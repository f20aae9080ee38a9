#include "grader/submission.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "base/source_text.h"
#include "grader/settings.h"
#include "grader/source_set.h"

namespace warpwise {
namespace {

constexpr const char* commonFolder = "common/";

/// A file that is alone is CUDA, whatever its name.
std::string safeNameFor(const fs::path& file, bool isAlone) {
    const std::string stem = shellSafe(file.stem()).substr(0, 100);
    const bool isHostCode =
        !isAlone && std::ranges::count(std::array{".c", ".cc", ".cpp", ".cxx"}, file.extension().string()) > 0;
    return (stem.empty() || stem[0] == '-' || stem[0] == '.' ? "_" : "") + stem +
           (isHostCode ? file.extension().string() : ".cu");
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

Submission::Submission(const Installation& installation, const std::vector<fs::path>& files,
                       const Confinement& confinement)
    : sandbox_(confinement, scratch_.path()) {
    const fs::path firstFolder = fs::absolute(files.at(0)).lexically_normal().parent_path();
    for (const fs::path& file : files) {
        const std::string number = sources_.empty() ? "" : "-" + std::to_string(sources_.size());
        sources_.push_back({fs::absolute(file).lexically_normal().lexically_relative(firstFolder),
                            scratch_ / ("source" + number) / safeNameFor(file, files.size() == 1),
                            scratch_ / ("beside" + number + "/")});
        const std::size_t start = text_.size();
        problem_ = load(file, installation.shown(file));
        if (problem_) return;
        place(file, text_.substr(start), installation.root / "common");
    }
    provideCommon(installation);
}

Submission::Submission(const Installation& installation, const SourceTree& tree, const Confinement& confinement)
    : sandbox_(confinement, scratch_.path()), canRenameItsLines_(canRenameLines(tree.untrusted)) {
    const fs::path top = scratch_ / "beside/";
    for (const auto& [name, text] : tree.files) {
        fs::create_directories((top / name).parent_path());
        writeFile(top / name, text);
        text_ += text;
        canRenameItsLines_ |= fs::path(name).filename() == "cuda_runtime.h";
    }
    for (const std::string& name : tree.sources)
        sources_.push_back({name, top / name, top, linesOf(tree.files.at(name)), true});
    for (const fs::path& object : tree.objects) {
        objects_.push_back(scratch_ / ("given-" + object.filename().string()));
        writeFile(objects_.back(), readFile(object));
    }
    includeFolders_ = {top};
    for (const std::string& folder : tree.includeFolders) includeFolders_.push_back(top / folder);
    provideCommon(installation);
}

void Submission::provideCommon(const Installation& installation) {
    if (sandbox_.confines()) copyHeaders(installation.root / "common", scratch_ / commonFolder);
    else fs::create_directory_symlink(installation.root / "common", (scratch_ / commonFolder).parent_path());
}

/// A confined compiler could not follow a link out of the scratch folder, so it gets copies, and only of what lies in
/// the file's own folder.
void Submission::place(const fs::path& file, const std::string& text, const fs::path& commonHome) {
    const Source& source = sources_.back();
    const fs::path home = fs::absolute(file).parent_path();
    const SourceSet sources = gatherSources(file, text, commonHome, [&](const fs::path& included) {
        return !sandbox_.confines() || liesIn(included, home);
    });
    // The simulator knows the toolkit's folder by this header.
    canRenameItsLines_ |= canRenameLines(text) || std::ranges::any_of(sources.included, [](const auto& header) {
                              return header.first.filename() == "cuda_runtime.h" || canRenameLines(header.second);
                          });
    const bool copies = sandbox_.confines() || (sources.hasUnusualEncoding && sources.excess.empty());
    fs::create_directory(source.copy.parent_path());
    writeFile(source.copy, copies ? sources.source : text);
    if (copies) sources.writeIncluded(source.beside);
    else fs::create_directory_symlink(home, fs::path(source.beside).parent_path());
}

std::optional<Finding> Submission::load(const fs::path& file, const std::string& shown) {
    const auto refusal = [&](const char* title, const char* what, const char* advice) {
        return Finding{FindingKind::compileError, title, shown + " " + what, advice};
    };
    std::error_code unreadable;
    if (!fs::exists(file, unreadable)) {
        return refusal("missing file", "does not exist.",
                       "Is the name right? With make, a path starts from the course's top folder.");
    }
    if (!fs::is_regular_file(file)) return refusal("not a file", "is not an ordinary file.", "Name a .cu file.");
    if (access(file.c_str(), R_OK) != 0) return refusal("unreadable file", "cannot be read.", "Who owns it?");
    if (fs::file_size(file) > sourceLimit) {
        return Finding{FindingKind::limit, "file too large", shown + " is larger than 1 MiB.",
                       "Is this really the source file?"};
    }

    const std::string text = sourceText(readFile(file));
    text_ += text;
    if (text.find('\0') != std::string::npos) {
        return refusal("not source code", "is a binary file, not text.", "Is it a compiled program, or an archive?");
    }
    sources_.back().lines = linesOf(text);
    if (trim(join(sources_.back().lines, "")).empty())
        return refusal("empty file", "is empty.", "Did your editor save it?");
    return std::nullopt;
}

std::vector<std::string> Submission::includeFlags(std::size_t file) const {
    const Source& source = sources_.at(file);
    // -iquote, because with -I a student's program called `vector` would hide <vector>.
    std::vector<std::string> flags = {"-Xcompiler=-iquote" + source.beside, "-I" + (scratch_ / commonFolder).string(),
                                      "-Xcompiler=-fmacro-prefix-map=" + source.copy.parent_path().string() + "/=",
                                      "-Xcompiler=-fmacro-prefix-map=" + source.beside + "="};
    for (const std::string& folder : includeFolders_) flags.push_back("-I" + folder);
    return flags;
}

/// With CUDA 12, ld and nm give the student's line, but the name of the file that nvcc made from theirs.
const Submission::Source* Submission::sourceAt(const std::string& path) const {
    const auto found = std::ranges::find_if(sources_, [&](const Source& source) {
        return path == source.copy || (path.ends_with(".cudafe1.cpp") &&
                                       (sources_.size() == 1 || fs::path(path).stem().stem() == source.copy.stem()));
    });
    return found != sources_.end() ? &*found : nullptr;
}

std::optional<Location> Submission::locate(const std::string& named, int line) const {
    std::string path = withoutAlias(named);
    if (const Source* source = sourceAt(path)) return Location{source->name, line, lineAt(source->lines, line)};
    // A #line directive can name any path, and its text would be quoted to the student.
    if (sandbox_.confines()) path = fs::path(path).lexically_normal();
    const bool isOurs =
        path.starts_with((scratch_ / commonFolder).string()) ||
        std::ranges::any_of(sources_, [&](const Source& source) {
            return path.starts_with(source.beside) || path.starts_with(source.copy.parent_path().string() + "/");
        });
    return isOurs ? std::optional(Location{inOwnTerms(path), line, lineAt(linesOfHeader(path), line)}) : std::nullopt;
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
    const Source* source = sourceAt(withoutAlias(path));
    return source != nullptr ? source->lines : linesOfHeader(withoutAlias(path));
}

std::string Submission::inOwnTerms(std::string text) const {
    text = withoutAlias(text);
    for (const Source& source : sources_) {
        if (source.isInTree) {
            text = replaceAll(text, source.beside, "");
            continue;
        }
        const std::string folder = source.name.substr(0, source.name.rfind('/') + 1);
        text = replaceAll(replaceAll(text, source.copy.string(), source.name), source.beside, folder);
        text = replaceAll(text, source.copy.parent_path().string() + "/", folder);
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
