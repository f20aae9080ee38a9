#include "classroom/bundle/unit_files.h"

#include <algorithm>
#include <deque>
#include <set>

#include <fmt/format.h>

#include "base/toml_table.h"
#include "classroom/bundle/includes.h"
#include "classroom/bundle/markdown_links.h"

namespace warpwise {
namespace {

bool isHeader(const fs::path& path) {
    return std::set<fs::path>{".h", ".cuh", ".hh", ".hpp", ".hxx", ".inc", ".inl"}.contains(path.extension());
}

/// The file's path from the folder, by name alone. Empty if it lies elsewhere.
fs::path pathWithin(const fs::path& folder, const fs::path& file) {
    const fs::path path = file.lexically_normal().lexically_relative(folder.lexically_normal());
    return path.empty() || *path.begin() == ".." ? fs::path() : path;
}

/// The expected outputs, whose names the loaded manifest does not keep, and the list `files`.
std::vector<std::string> filesNamedBy(const fs::path& manifest) {
    const toml::table document = parseToml(manifest, "manifests");
    std::vector<std::string> names;
    const auto addOutputOf = [&](const toml::node& table) {
        if (const auto name = table.at_path("output.file").value<std::string>()) names.push_back(*name);
    };
    addOutputOf(document);
    if (const toml::array* variants = document["variants"].as_array()) std::ranges::for_each(*variants, addOutputOf);

    std::vector<std::string> keys;
    for (const auto& entry : document) keys.emplace_back(entry.first.str());
    const Table table(document, manifest, keys);
    for (const std::string& name : table.list<std::string>("files")) {
        const fs::path file = manifest.parent_path() / name;
        if (pathWithin(manifest.parent_path(), file).empty() || !fs::is_regular_file(file)) {
            table.reject("files", "names " + name + ", which is no file in this folder");
        }
        names.push_back(name);
    }
    return names;
}

/// Its paths start from the course's top, as they do in the bundle.
class UnitPacker {
public:
    UnitPacker(Contents& contents, const Installation& installation, const Unit& unit)
        : contents_(contents),
          installation_(installation),
          unit_(unit),
          lesson_("lessons/" + unit.name),
          exercise_("exercises/" + unit.name) {}

    std::vector<std::string> pack() {
        addWhatManifestsName();
        // Links first, since a source may include a program that the page links to.
        for (std::size_t i = 0; i < packed_.size(); ++i) { // NOLINT(modernize-loop-convert): the list grows.
            if (packed_[i].path.extension() == ".md") followLinks(packed_[i].path);
        }
        for (const Packed& source : std::deque(packed_)) {
            if (source.path.extension() == ".cu" || source.path.extension() == ".cpp") followIncludes(source);
        }
        if (!extras_.empty()) {
            notes_.push_back(fmt::format("Students also get {}.", join(extras_, "; ")));
        }
        return notes_;
    }

private:
    struct Packed {
        fs::path path;
        fs::path file;
    };

    void add(const fs::path& path, const fs::path& file) {
        if (contents_.contains(path)) return;
        addFile(contents_, path, file);
        packed_.push_back({path, file});
    }

    void addDeclared(const fs::path& file) {
        const fs::path path = pathWithin(unit_.root, file);
        if (path.empty() || *path.begin() == "solutions") {
            throw std::runtime_error(fmt::format("A manifest of {} names {}, which no bundle may hold. Copy it to the "
                                                 "manifest's folder.",
                                                 unit_.name, installation_.shown(file.lexically_normal())));
        }
        add(path, file);
    }

    void addManifest(const fs::path& manifest) {
        addDeclared(manifest);
        for (const std::string& name : filesNamedBy(manifest)) addDeclared(manifest.parent_path() / name);
    }

    void addLab(const Lab& lab) {
        std::vector<std::string> names = lab.given;
        names.insert(names.end(), lab.data.begin(), lab.data.end());
        for (const std::string& name : namesUnder(lab.folder / "cases")) names.push_back("cases/" + name);
        for (const std::string& name : names) {
            if (liesIn(lab.folder / name, unit_.root / "solutions")) {
                throw std::runtime_error(fmt::format("{} is a link into solutions/, so nothing was packed. If students "
                                                     "may read it, put a copy there.",
                                                     (exercise_ / name).string()));
            }
            addDeclared(lab.folder / name);
        }
    }

    void addWhatManifestsName() {
        // The skeleton goes first, so that nothing can put the instructor's own copy in its place.
        const Exercise exercise = loadExercise(unit_.exerciseFolder());
        for (const std::string& name : exercise.studentsFiles()) {
            const fs::path skeleton = exercise.skeleton.parent_path() / name;
            add(exercise_ / name, skeleton);
            addFile(contents_, pathWithin(unit_.root, skeleton), skeleton);
        }
        addManifest(unit_.exerciseFolder() / "exercise.toml");
        if (exercise.trials) addDeclared(*exercise.trials);
        if (exercise.lab) addLab(*exercise.lab);

        const fs::path folder = unit_.lessonFolder();
        if (fs::exists(folder / "README.md")) addDeclared(folder / "README.md");
        if (!fs::exists(folder / "lesson.toml")) return;
        const Lesson lesson = loadLesson(folder);
        addManifest(folder / "lesson.toml");
        addDeclared(lesson.program);
        program_ = pathWithin(unit_.root, lesson.program);
        for (const Variant& variant : lesson.variants) programsFlags_.push_back(variant.flags);
    }

    /// A file under solutions/, a symbolic link to one, or a copy of an answer there.
    bool isSolution(const fs::path& file) const {
        if (liesIn(file, unit_.root / "solutions")) return true;
        std::error_code absent;
        for (const auto& entry : fs::recursive_directory_iterator(unit_.solutionFolder(), absent)) {
            const bool isAnswer = entry.is_regular_file() && entry.path().extension() == ".cu";
            if (isAnswer && linesOf(readFile(entry.path())) == linesOf(readFile(file))) return true;
        }
        return false;
    }

    void followLinks(const fs::path& page) {
        for (const std::string& target : localLinksIn(contents_.at(page).bytes)) {
            const fs::path path = (page.parent_path() / target).lexically_normal();
            const fs::path file = unit_.root / path;
            const bool isOfTheLesson = !pathWithin(lesson_, path).empty();
            const bool isOfTheExercise = !pathWithin(exercise_, path).empty();
            if (contents_.contains(path) || !(isOfTheLesson || isOfTheExercise) || !fs::is_regular_file(file)) continue;
            if (isOfTheLesson && !isSolution(file)) {
                add(path, file);
                const bool isPicture = std::set<fs::path>{".svg", ".png", ".jpg", ".gif"}.contains(path.extension());
                if (!isPicture) extras_.push_back(path.string() + ", which the page links to");
                continue;
            }
            notes_.push_back(fmt::format("{} stays with you, although {} links to it, because {}. {}", path.string(),
                                         page.string(), isOfTheLesson ? "it is a solution" : "it may be an answer",
                                         howToDeclare(path)));
        }
    }

    void followIncludes(const Packed& source) {
        const auto flags = source.path == program_ ? programsFlags_ : std::vector<std::vector<std::string>>(1);
        for (const fs::path& file :
             includesOf(installation_, source.file, unit_.root / source.path.parent_path(), flags)) {
            const fs::path inCourse = pathWithin(unit_.root, file);
            const fs::path path = inCourse.empty() ? pathWithin(installation_.root, file) : inCourse;
            if (contents_.contains(path)) continue;
            if (path.empty() || !isHeader(path) || isSolution(file) || *path.begin() == "solutions") {
                throw std::runtime_error(fmt::format("{} includes {}, so the bundle would not work without that file. "
                                                     "But it may be an answer, so nothing "
                                                     "was packed. Take the #include out. {}",
                                                     source.path.string(), installation_.shown(file),
                                                     howToDeclare(path)));
            }
            addFile(contents_, path, file);
            extras_.push_back(path.string() + ", which " + source.path.filename().string() + " includes");
        }
    }

    std::string howToDeclare(const fs::path& path) const {
        const bool isOfTheLesson = !pathWithin(lesson_, path).empty();
        const fs::path name = pathWithin(isOfTheLesson ? lesson_ : exercise_, path);
        if (name.empty()) return "If students may read it, move it beside the file that needs it.";
        return fmt::format("If students may read it, add files = [\"{}\"] to the top of {}.toml.", name.string(),
                           isOfTheLesson ? "lesson" : "exercise");
    }

    Contents& contents_;
    const Installation& installation_;
    const Unit& unit_;
    fs::path lesson_;
    fs::path exercise_;
    fs::path program_;
    std::vector<std::vector<std::string>> programsFlags_;
    std::deque<Packed> packed_; ///< A deque, whose elements stay in place as it grows.
    std::vector<std::string> extras_;
    std::vector<std::string> notes_;
};

} // namespace

std::vector<std::string> addUnit(Contents& contents, const Installation& installation, const Unit& unit) {
    return UnitPacker(contents, installation, unit).pack();
}

} // namespace warpwise
