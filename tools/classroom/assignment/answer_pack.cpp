#include "classroom/assignment/answer_pack.h"

#include <cctype>
#include <set>
#include <stdexcept>

namespace warpwise {
namespace {

std::set<fs::path> filesBeside(const fs::path& answer) {
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(answer.parent_path())) {
        const bool isHidden = entry.path().filename().string().starts_with('.');
        if (entry.is_regular_file() && !isHidden && entry.path() != answer) files.insert(entry.path());
    }
    return files;
}

void addAnswer(AnswerPack& pack, const Unit& unit) {
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    const auto pathOf = [&](const fs::path& file) { return "exercises/" + unit.name + "/" + file.filename().string(); };
    const auto warn = [&](const fs::path& file, const std::string& problem) {
        pack.warnings.push_back(pathOf(file) + " " + problem + ".");
    };

    if (fs::is_regular_file(exercise.file)) {
        const std::string source = readFile(exercise.file);
        pack.members.push_back({pathOf(exercise.file), source});
        if (isUntouched(exercise, source)) warn(exercise.file, "is still the skeleton, and earns no points");
        if (trim(source).empty()) warn(exercise.file, "is empty, and earns no points");
    } else {
        warn(exercise.file, "is missing, and earns no points");
    }

    const std::set<fs::path> headerExtensions = {".h", ".cuh", ".hpp"};
    for (const fs::path& file : filesBeside(exercise.file)) {
        if (headerExtensions.contains(file.extension())) pack.members.push_back({pathOf(file), readFile(file)});
        if (file.extension() == ".cu")
            warn(file, "is left out: the answer belongs in " + exercise.file.filename().string());
    }
}

} // namespace

AnswerPack packAnswers(const std::vector<Unit>& units) {
    AnswerPack pack;
    for (const Unit& unit : units) addAnswer(pack, unit);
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
