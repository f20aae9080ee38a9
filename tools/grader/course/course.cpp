#include "grader/course/course.h"

#include <algorithm>
#include <optional>
#include <set>
#include <stdexcept>

#include "base/shell_words.h"
#include "base/source_text.h"

namespace warpwise {
namespace {

constexpr std::string_view lessonsThatYield[] = {"32-roofline",
                                                 "33-occupancy",
                                                 "34-cooperative-groups",
                                                 "35-fences",
                                                 "36-stencils",
                                                 "37-compaction",
                                                 "38-radix-sort",
                                                 "39-sparse",
                                                 "40-graphs",
                                                 "41-half-precision",
                                                 "42-wmma",
                                                 "43-mma",
                                                 "44-async-copies",
                                                 "45-tma",
                                                 "46-wgmma",
                                                 "47-clusters",
                                                 "48-normalisation",
                                                 "49-quantisation",
                                                 "50-attention",
                                                 "51-tensor-attention",
                                                 "52-kv-cache",
                                                 "53-backward",
                                                 "54-pytorch-operator",
                                                 "55-language-model"};

bool isUnitName(const std::string& name) {
    const std::size_t digits = name.find_first_not_of("0123456789");
    return digits != std::string::npos && digits > 0 && name[digits] == '-';
}

std::string withoutLeadingZeros(const std::string& number) {
    return number.substr(std::min(number.find_first_not_of('0'), number.size()));
}

std::vector<std::string> filledLines(std::string_view bytes) {
    std::vector<std::string> lines = linesOf(sourceText(bytes));
    for (std::string& line : lines) line = trim(line);
    std::erase(lines, "");
    return lines;
}

} // namespace

bool Unit::isCalled(const std::string& wanted) const {
    return name == wanted || (!wanted.empty() && withoutLeadingZeros(number()) == withoutLeadingZeros(wanted));
}

std::string Unit::shortName() const {
    return yieldsItsNumber(name) && findUnit(root, number()).name != name ? name : number();
}

bool Unit::hasHiddenTrials() const {
    return fs::exists(hiddenFolder() / "trials.cpp") || !namesUnder(hiddenFolder() / "cases").empty();
}

bool Unit::usesManagedMemory() const {
    return fs::exists(lessonFolder() / "lesson.toml") && loadLesson(lessonFolder()).usesManagedMemory;
}

std::vector<Unit> unitsOf(const fs::path& root) {
    std::set<std::string> names;
    for (const char* part : {"lessons", "exercises"}) {
        std::error_code absent;
        for (const fs::directory_entry& entry : fs::directory_iterator(root / part, absent)) {
            if (entry.is_directory() && isUnitName(entry.path().filename())) names.insert(entry.path().filename());
        }
    }
    std::vector<Unit> units;
    units.reserve(names.size());
    for (const std::string& name : names) units.push_back({root, name});
    return units;
}

bool yieldsItsNumber(std::string_view name) {
    return std::ranges::count(lessonsThatYield, name) > 0;
}

Unit findUnit(const fs::path& root, const std::string& wanted) {
    std::optional<Unit> found;
    std::set<std::string> numbers;
    for (const Unit& unit : unitsOf(root)) {
        if (unit.isCalled(wanted) && (!found || yieldsItsNumber(found->name))) found = unit;
        numbers.insert(unit.number());
    }
    if (found) return *found;
    if (numbers.empty()) throw std::runtime_error("There are no lessons in " + root.string() + ".");
    throw std::runtime_error("There is no lesson " + wanted + ". The lessons are " +
                             join({numbers.begin(), numbers.end()}, ", ") + ".");
}

void refuseLab(const Unit& unit, const std::string& command) {
    if (!fs::exists(unit.exerciseFolder() / "exercise.toml")) return;
    const std::optional<Lab> lab = loadExercise(unit.exerciseFolder()).lab;
    if (!lab) return;
    std::vector<std::string> files = lab->sources;
    for (std::string& file : files) file = asTyped(fs::proximate(lab->folder / file));
    std::vector<std::string> flags = lab->flags;
    for (const std::string& folder : lab->includeFolders) flags.push_back("-I" + (lab->folder / folder).string());
    throw std::runtime_error(unit.label() + " is a lab, and make check-" + unit.shortName() +
                             " runs its cases. For an input of your choice, give ARGS= or standard input to: make " +
                             command + " FILE=" + asTyped(join(files, " ")) +
                             (flags.empty() ? "" : " NVCCFLAGS=" + asTyped(join(flags, " "))));
}

std::vector<Todo> todosIn(std::string_view source) {
    constexpr std::string_view marker = "// TODO";
    std::vector<Todo> todos;
    int number = 0;
    bool mayContinue = false;
    for (const std::string& line : linesOf(source)) {
        ++number;
        const std::size_t at = line.find(marker);
        if (at != std::string::npos) {
            const std::string rest = line.substr(at + marker.size());
            todos.push_back({number, trim(rest.substr(rest.starts_with(':') ? 1 : 0))});
        } else if (mayContinue && trim(line).starts_with("//")) {
            todos.back().text += " " + trim(trim(line).substr(2));
            continue;
        }
        mayContinue = at != std::string::npos;
    }
    return todos;
}

bool isUntouched(const Exercise& exercise, std::string_view source) {
    return filledLines(source) == filledLines(readFile(exercise.skeleton));
}

bool isUntouched(const Exercise& exercise) {
    return isAllUntouched(exercise, exercise.file);
}

bool isAllUntouched(const Exercise& exercise, const fs::path& file) {
    const auto isAsGiven = [&](const std::string& name) {
        const fs::path own = file.parent_path() / name;
        return !fs::is_regular_file(own) ||
               filledLines(readFile(own)) == filledLines(readFile(exercise.skeleton.parent_path() / name));
    };
    return fs::is_regular_file(file) && isUntouched(exercise, readFile(file)) &&
           (!exercise.lab || std::ranges::all_of(exercise.lab->moreFiles, isAsGiven));
}

} // namespace warpwise
