#include "classroom/authoring/scaffold.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace warpwise {
namespace {

/// Units are sorted by name, so every number has two digits.
constexpr int lastNumber = 99;

bool isNumber(const std::string& text) {
    return !text.empty() && text.size() <= 2 && text.find_first_not_of("0123456789") == std::string::npos;
}

bool isTopic(const std::string& text) {
    constexpr std::size_t longest = 32;
    return !text.empty() && text.size() <= longest && text.front() >= 'a' && text.back() != '-' &&
           text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
}

std::string topicOf(const Unit& unit) {
    return unit.name.substr(unit.number().size() + 1);
}

int nextNumberAfter(const std::vector<Unit>& units) {
    int next = 0;
    for (const Unit& unit : units) {
        if (isNumber(unit.number())) next = std::max(next, std::stoi(unit.number()) + 1);
    }
    if (next > lastNumber) throw std::runtime_error("No number comes after 99. Name a free one, as in NAME=40-saxpy.");
    return next;
}

/// Both a template's path and its text have blanks.
std::string filledIn(std::string text, const Unit& unit) {
    std::string title = replaceAll(topicOf(unit), "-", " ");
    title[0] = static_cast<char>(std::toupper(title[0]));
    const std::vector<std::pair<std::string, std::string>> blanks = {
        {"__UNIT__", unit.name},
        {"__NUMBER__", unit.number()},
        {"__TITLE__", title},
        {"__ANSWER__.cu", replaceAll(topicOf(unit), "-", "_") + ".cu"}};
    for (const auto& [blank, value] : blanks) text = replaceAll(text, blank, value);
    return text;
}

void copyTemplate(const fs::path& from, const fs::path& to, const Unit& unit) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
        if (!entry.is_regular_file()) continue;
        const fs::path file = to / filledIn(entry.path().lexically_relative(from), unit);
        fs::create_directories(file.parent_path());
        writeFile(file, filledIn(readFile(entry.path()), unit));
    }
}

} // namespace

Unit newUnit(const Installation& installation, const std::string& name) {
    const std::string front = split(name, '-')[0];
    const bool hasNumber = isNumber(front) && front != name;
    const std::string topic = replaceAll(hasNumber ? name.substr(front.size() + 1) : name, "_", "-");
    if (!isTopic(topic)) {
        throw std::runtime_error("NAME=" + name +
                                 " makes no sense: it takes up to 32 small letters, digits and "
                                 "hyphens, as in NAME=saxpy or NAME=40-saxpy.");
    }

    std::vector<Unit> others = unitsOf(installation.root);
    for (const Unit& unit : unitsOf(installation.course())) others.push_back(unit);
    const int number = hasNumber ? std::stoi(front) : nextNumberAfter(others);
    Unit unit{installation.course(), fmt::format("{:02}-{}", number, topic)};
    for (const Unit& other : others) {
        const bool yields = other.root == installation.root && yieldsItsNumber(other.name);
        const bool hasTopic = other.root == unit.root && topicOf(other) == topic;
        if (yields ? other.name == unit.name : other.isCalled(unit.number()) || hasTopic) {
            throw std::runtime_error(
                fmt::format("{} has {} already. Choose another number or name.", other.root.string(), other.name));
        }
    }
    for (const fs::path& folder : {unit.lessonFolder(), unit.exerciseFolder(), unit.solutionFolder()}) {
        if (fs::exists(folder)) throw std::runtime_error(installation.shown(folder) + " exists already.");
    }
    return unit;
}

Unit scaffoldUnit(const Installation& installation, const std::string& name) {
    const fs::path templates = installation.root / "templates/exercise";
    if (!fs::exists(templates)) throw std::runtime_error("New exercises need the full course, with its templates/.");
    Unit unit = newUnit(installation, name);
    copyTemplate(templates / "lesson", unit.lessonFolder(), unit);
    copyTemplate(templates / "exercise", unit.exerciseFolder(), unit);
    const fs::path file = filledIn("__ANSWER__.cu", unit);
    fs::create_directory(unit.exerciseFolder() / ".skeleton");
    fs::copy_file(unit.exerciseFolder() / file, unit.exerciseFolder() / ".skeleton" / file);
    copyTemplate(templates / "solution", unit.solutionFolder(), unit);
    return unit;
}

} // namespace warpwise
