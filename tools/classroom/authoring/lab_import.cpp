#include "classroom/authoring/lab_import.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include <fmt/format.h>

#include "base/scratch.h"
#include "base/shell_words.h"
#include "base/source_text.h"
#include "classroom/assignment/assignment_text.h"
#include "classroom/authoring/recording.h"
#include "classroom/download/file_names.h"
#include "classroom/spelling.h"
#include "grader/result_files.h"
#include "grader/source_set.h"

namespace warpwise {
namespace {

using FileNames = std::vector<std::string>;

/// The data goes into every bundle, and is copied for every run.
constexpr std::uintmax_t mostBytesOfALab = 256 << 20;

bool isAmongNames(const std::string& name, const FileNames& names) {
    return std::ranges::count(names, name) > 0;
}

bool isCompiledSource(const std::string& name) {
    return isAmongNames(fs::path(name).extension(), {".cu", ".cpp", ".cc", ".cxx", ".c"});
}

bool isCodeFile(const std::string& name) {
    return isCompiledSource(name) ||
           isAmongNames(extensionOf(name), {".h", ".cuh", ".hpp", ".hh", ".hxx", ".inl", ".inc"});
}

std::string tomlList(FileNames names) {
    for (std::string& name : names) name = tomlString(name);
    return "[" + join(names, ", ") + "]";
}

void placeFile(const fs::path& file, const std::string& bytes) {
    fs::create_directories(file.parent_path());
    writeFile(file, bytes);
}

/// Other data hardly ever reads as numbers that nearly all have an ordinary size.
template <typename Real>
bool holdsReals(const std::string& bytes) {
    std::vector<Real> values(bytes.size() / sizeof(Real));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Real));
    std::erase(values, 0);
    const auto isOrdinary = [](Real value) { return std::abs(value) > 1e-12 && std::abs(value) < 1e12; };
    return bytes.size() % sizeof(Real) == 0 && 10 * std::ranges::count_if(values, isOrdinary) > 8 * std::ssize(values);
}

class Importer {
public:
    Importer(const LabOrigin& origin, Unit draft) : origin_(origin), draft_(std::move(draft)) {
        if (!fs::is_directory(origin.folder))
            throw std::runtime_error("FROM=" + origin.folder.string() + " is no folder.");
        left_ = namesUnder(origin.folder);
        std::uintmax_t bytes = 0;
        for (const std::string& name : left_) bytes += fs::file_size(origin.folder / name);
        if (bytes > mostBytesOfALab) refuse("holds more than 256 MiB. Leave out the largest inputs");
    }

    std::vector<std::string> import(const Installation& installation) {
        takeCases(take({"cases", "inputs", "tests"}), draft_.exerciseFolder() / "cases");
        takeCases(take({"hidden"}), draft_.hiddenFolder() / "cases");
        if (!fs::exists(draft_.exerciseFolder() / "cases")) fs::create_directories(draft_.exerciseFolder() / "cases/1");
        for (const auto& [name, file] : take({"data"})) {
            const std::string path = file.lexically_relative(origin_.folder);
            placeFile(draft_.exerciseFolder() / path, readFile(file));
            data_ = {split(path, '/')[0]};
        }
        takeCode(take({"solution", "solutions", "reference"}));
        takePage();

        writeManifest();
        const Recording recording = recordNewCases(installation, draft_, true);
        allowsLeaks_ = recording.referenceLeaks;
        onlyCopies_ = recording.referenceOnlyCopies;
        guessElements();
        writeManifest();
        return notesWith(recording);
    }

private:
    using Files = std::map<std::string, fs::path>;

    [[noreturn]] void refuse(const std::string& problem) const {
        throw std::runtime_error(origin_.folder.string() + " " + problem + ". See docs/labs.md.");
    }

    /// The files of the top folders that have one of these names, by their paths from there.
    Files take(const FileNames& folders) {
        Files files;
        std::erase_if(left_, [&](const std::string& name) {
            const std::size_t slash = name.find('/');
            const bool isTaken = slash != std::string::npos && isAmongNames(asciiLower(name.substr(0, slash)), folders);
            if (isTaken && !files.emplace(name.substr(slash + 1), origin_.folder / name).second)
                refuse("has " + name.substr(slash + 1) + " in two of its folders");
            return isTaken;
        });
        return files;
    }

    void takeCases(const Files& files, const fs::path& folder) {
        for (const auto& [name, file] : files) {
            if (isJunk(file.filename())) continue;
            const std::string extension = extensionOf(name);
            const fs::path one = folder / fs::path(name).stem();
            fs::path place = one / "stdin";
            if (contains(name, "/")) {
                place = folder / name;
            } else if (extension == ".args") {
                place = one / "args";
            } else if (isAmongNames(extension, {".out", ".ans", ".expected"})) {
                place = one / "expected/stdout";
            } else if (contains(origin_.arguments, "{}")) {
                place = one / name;
                placeOnce(one / "args", replaceAll(origin_.arguments, "{}", asTyped(name)) + "\n", name);
            }
            placeOnce(place, readFile(file), name);
        }
    }

    void placeOnce(const fs::path& place, const std::string& bytes, const std::string& name) const {
        if (fs::exists(place))
            refuse("has several inputs named like " + name +
                   ". Put the files of one case into a folder, and name them in ARGS=");
        placeFile(place, bytes);
    }

    void takeCode(const Files& solution) {
        std::map<std::string, std::string> handedOut;
        std::erase_if(left_, [&](const std::string& name) {
            // A library's own tests have a main of their own. Its licence goes wherever its code does.
            const std::string stem = asciiLower(fs::path(name).stem());
            const bool isLibrarysTest =
                contains(name, "/") && isCompiledSource(name) && (stem.ends_with("_test") || stem.starts_with("test_"));
            const bool isHandedOut = (isCodeFile(name) && !isLibrarysTest) || stem == "license" || stem == "licence";
            if (isHandedOut) handedOut[name] = sourceText(readFile(origin_.folder / name));
            return isHandedOut;
        });
        std::map<std::string, std::string> solved = handedOut;
        for (const auto& [name, file] : solution) {
            if (!isCodeFile(name)) continue;
            const std::string text = sourceText(readFile(file));
            if (handedOut.contains(name) && handedOut.at(name) == text) continue;
            if (contains(name, "/"))
                refuse("has the student's file " + name + " in a subfolder. Move it to the top, in both places");
            own_.push_back(name);
            placeFile(draft_.solutionFolder() / name, solved[name] = text);
            const std::string skeleton = handedOut.contains(name) ? handedOut.at(name) : "// TODO: Write this file.\n";
            placeFile(draft_.exerciseFolder() / name, skeleton);
            placeFile(draft_.exerciseFolder() / ".skeleton" / name, skeleton);
        }
        if (own_.empty()) refuse("needs a folder solution/, with each file that students edit as it is when finished");
        std::ranges::stable_partition(own_,
                                      [&](const std::string& name) { return contains(solved.at(name), "__global__"); });

        std::set<std::string> included;
        for (const auto& [name, text] : solved) {
            if (!isPlainPath(name))
                refuse("has the file " + name + ". nvcc needs a name of letters, digits, dots, - and _");
            for (const std::string& include : includesIn(text)) included.insert(fs::path(include).filename());
            if (isAmongNames(name, own_)) continue;
            given_.push_back(name);
            placeFile(draft_.exerciseFolder() / name, text);
        }
        for (const auto& [name, text] : solved) {
            if (isCompiledSource(name) && !included.contains(fs::path(name).filename())) sources_.push_back(name);
        }
        if (sources_.empty()) refuse("has no source file to compile");
    }

    void takePage() {
        const auto page = std::ranges::find(left_, "readme.md", asciiLower);
        const fs::path file = draft_.lessonFolder() / "README.md";
        if (page == left_.end()) {
            return placeFile(file, fmt::format("# {}\n\nEdit {} in `exercises/{}/`, until `make check-{}` passes.\n",
                                               draft_.label(), join(own_, " and "), draft_.name, draft_.number()));
        }
        placeFile(file, sourceText(readFile(origin_.folder / *page)));
        left_.erase(page);
    }

    void guessElements() {
        for (const std::string& name : namesUnder(draft_.exerciseFolder() / "cases")) {
            const std::string bytes =
                contains(name, "/expected/") ? readFile(draft_.exerciseFolder() / "cases" / name) : "";
            if (isPlainText(bytes)) continue;
            hasBinaryResults_ = true;
            if (elements_.empty())
                elements_ = holdsReals<float>(bytes) ? "float32" : holdsReals<double>(bytes) ? "float64" : "";
        }
    }

    void writeManifest() const {
        std::string text =
            fmt::format("# docs/labs.md explains each key.\nformat = 1\nfile = {}\n\n[lab]\n", tomlString(own_[0]));
        const auto add = [&](const char* key, bool isWanted, const std::string& value) {
            if (isWanted) text += fmt::format("{} = {}\n", key, value);
        };
        add("more_files", own_.size() > 1, tomlList({own_.begin() + 1, own_.end()}));
        add("given", !given_.empty(), tomlList(given_));
        add("sources", true, tomlList(sources_));
        add("data", !data_.empty(), tomlList(data_));
        add("flags", !origin_.flags.empty(), tomlString(origin_.flags));
        add("args", !origin_.arguments.empty() && !contains(origin_.arguments, "{}"), tomlString(origin_.arguments));
        add("tolerance", true, fmt::format("{}", Closeness{}.tolerance));
        add("elements", !elements_.empty(), tomlString(elements_));
        add("allows", allowsLeaks_, tomlList({"leak"}));
        add("only_copies", onlyCopies_, "true");
        placeFile(draft_.exerciseFolder() / "exercise.toml", text);
    }

    std::vector<std::string> notesWith(const Recording& recording) const {
        std::vector<std::string> notes = {"Students edit " + join(own_, ", ") + "."};
        if (!given_.empty()) notes.push_back("They also get, and can read: " + listed(given_) + ".");
        if (!left_.empty()) notes.push_back("Left behind: " + listed(left_) + ".");
        notes.insert(notes.end(), recording.notes.begin(), recording.notes.end());
        notes.emplace_back("Read one case's expected/stdout. An answer must print all of it, so put {{text}} wherever "
                           "right answers may differ.");
        if (allowsLeaks_) notes.emplace_back("The reference solution leaks device memory, so leaks are allowed.");
        if (onlyCopies_) notes.emplace_back("The reference solution's kernels only copy, so a student's may too.");
        if (hasBinaryResults_) {
            notes.push_back(elements_.empty()
                                ? "Binary files must be equal, byte for byte. The keys elements and slack loosen that."
                                : "Binary files are compared as numbers of the type " + elements_ + ".");
        }
        return notes;
    }

    const LabOrigin& origin_;
    const Unit draft_;
    FileNames left_;
    FileNames own_;
    FileNames given_;
    FileNames sources_;
    FileNames data_;
    std::string elements_;
    bool hasBinaryResults_ = false;
    bool allowsLeaks_ = false;
    bool onlyCopies_ = false;
};

} // namespace

std::vector<std::string> importLab(const Installation& installation, const Unit& unit, const LabOrigin& origin) {
    const Scratch scratch;
    std::vector<std::string> notes;
    try {
        notes = Importer(origin, {scratch.path(), unit.name}).import(installation);
    } catch (const std::runtime_error& problem) {
        throw std::runtime_error(trimEnd(replaceAll(problem.what(), scratch.path().string() + "/", "")) +
                                 "\nNothing was written.");
    }
    fs::create_directories(unit.root);
    for (const char* part : {"lessons", "exercises", "solutions"}) {
        fs::create_directories(unit.root / part);
        fs::copy(scratch / part / unit.name, unit.root / part / unit.name, fs::copy_options::recursive);
    }
    return notes;
}

} // namespace warpwise
