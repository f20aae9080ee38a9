#include "classroom/assignment/answer_pack.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

#include "base/shell_words.h"
#include "grader/source_set.h"

namespace warpwise {
namespace {

std::set<fs::path> filesBeside(const fs::path& answer) {
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(answer.parent_path())) {
        const bool isHidden = entry.path().filename().string().starts_with('.');
        if (entry.is_regular_file() && !isHidden && entry.path() != answer) files.insert(entry.path().filename());
    }
    return files;
}

void addAnswer(AnswerPack& pack, const Unit& unit, const fs::path& root) {
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    const std::string name = exercise.file.filename();
    const fs::path folder = fs::path("exercises") / unit.name;
    const auto warn = [&](const fs::path& file, const std::string& problem) {
        pack.warnings.push_back((folder / file).string() + " " + problem);
    };

    std::set<fs::path> given;
    for (const std::string& path : exercise.lab.value_or(Lab{}).given)
        given.insert(fs::canonical(unit.exerciseFolder() / path));
    // An answer may name one of the system's headers by its whole path.
    const auto isOwn = [&](const fs::path& file) {
        return !given.contains(fs::weakly_canonical(file)) && (liesIn(file, root) || !liesIn(file, "/usr"));
    };
    std::set<fs::path> packed;
    const auto add = [&](const fs::path& path, const std::string& text) {
        if (packed.insert(path).second) pack.members.push_back({folder / path, text});
    };
    for (const std::string& own : exercise.studentsFiles()) {
        const fs::path file = exercise.file.parent_path() / own;
        if (!fs::is_regular_file(file)) {
            warn(own, "is missing, and earns no points.");
            continue;
        }
        const SourceSet sources = gatherSources(file, readFile(file), root / "common", isOwn);
        add(own, sources.source);
        for (const auto& [path, text] : sources.included) add(path, text);
        if (own == name && isUntouched(exercise)) warn(own, "is still the skeleton, and earns no points.");
        if (trim(sources.source).empty()) warn(own, "is empty, and earns no points.");
        if (!sources.excess.empty()) warn(own, "cannot be graded. " + sources.excess);
    }

    for (const fs::path& file : filesBeside(exercise.file)) {
        if (std::ranges::count(courseHeaders, file.string()) > 0) {
            warn(file, "is left out: your answer is graded with the course's header of that name.");
        } else if (file.extension() == ".cu" && !packed.contains(file) &&
                   !given.contains(fs::canonical(unit.exerciseFolder() / file))) {
            warn(file, "is left out: the answer belongs in " + name + ".");
        }
    }
}

} // namespace

AnswerPack packAnswers(const std::vector<Unit>& units, const fs::path& root) {
    AnswerPack pack;
    for (const Unit& unit : units) addAnswer(pack, unit, root);
    return pack;
}

std::string zipNameFor(const std::string& assignment, const std::string& student) {
    constexpr std::size_t longestName = 120;
    if (student.size() > longestName) throw std::runtime_error("NAME= is too long for a file's name.");
    std::string words = student == assignment ? "" : student;
    for (char& c : words) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x80 && std::isalnum(byte) == 0) c = ' ';
    }
    return assignment + "-" + (trim(words).empty() ? "answers" : join(shellWords(words), "-")) + ".zip";
}

} // namespace warpwise
