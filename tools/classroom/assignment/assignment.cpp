#include "classroom/assignment/assignment.h"

#include <cmath>
#include <cstdlib>
#include <random>

#include <fmt/format.h>

#include "course/safe_files.h"
#include "course/toml_table.h"

namespace warpwise {
namespace {

constexpr const char* fileName = "assignment.toml";
constexpr const char* nameRule = "up to 64 letters, digits, - _ and . with a letter or a digit first";

bool isAssignmentName(const std::string& name) {
    const auto isAlphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
    return !name.empty() && name.size() <= 64 && isAlphanumeric(name.front()) &&
           std::ranges::all_of(name, [&](char c) { return isAlphanumeric(c) || c == '-' || c == '_' || c == '.'; });
}

fs::path assignmentsFolder(const Installation& installation) {
    const char* moved = std::getenv("WARPWISE_ASSIGNMENTS");
    return moved != nullptr && *moved != '\0' ? fs::absolute(moved) : installation.root / "assignments";
}

std::string knownAssignments(const Installation& installation) {
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(assignmentsFolder(installation), absent)) {
        if (fs::exists(entry.path() / fileName)) names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    if (names.empty()) return "To write one: make assign NAME=week3 EXERCISES=\"08 09\"";
    return "The assignments are: " + join(names, ", ");
}

/// A step that the table leaves out earns nothing.
Credit creditOf(const Table& owner, Credit credit) {
    std::vector<std::string> steps;
    for (const auto& entry : credit) steps.push_back(nameOf(entry.first));
    const auto table = owner.table("credit", steps);
    if (!table) return credit;
    double sum = 0;
    for (auto& [stage, percent] : credit) {
        percent = table->findWithin<double>(nameOf(stage), 0, 100).value_or(0);
        sum += percent;
    }
    if (std::abs(sum - 100) > 1e-6) owner.reject("credit", fmt::format("sums to {:g}, and must sum to 100", sum));
    return credit;
}

LatePolicy latePolicyOf(const Table& table) {
    constexpr int minutesInAYear = 365 * 24 * 60;
    return {.percentPerDay = table.findWithin<double>("percent_per_day", 0, 100).value_or(0),
            .grace = std::chrono::minutes(table.findWithin<int>("grace_minutes", 0, minutesInAYear).value_or(0)),
            .lastDay = table.findWithin<int>("last_day", 0, 365)};
}

Unit unitOf(const Table& table, const Installation& installation, const fs::path& folder) {
    fs::path root = installation.root;
    if (const auto course = table.find<std::string>("course")) {
        if (!fs::is_directory(folder / *course)) table.reject("course", "names " + *course + ", which is no folder");
        root = fs::canonical(folder / *course);
    }
    const auto wanted = table.need<std::string>("exercise");
    try {
        return findUnit(root, wanted);
    } catch (const std::runtime_error&) {
        table.reject("exercise", "names " + wanted + ", which is not in " + (root / "exercises").string());
    }
}

AssignedExercise exerciseOf(const Table& table, const Unit& unit, const Credit& credit) {
    AssignedExercise exercise{.unit = unit,
                              .fileName = loadExercise(unit.exerciseFolder()).file.filename(),
                              .credit = creditOf(table, credit)};
    exercise.points = table.findWithin<double>("points", 0, mostPoints).value_or(exercise.points);
    return exercise;
}

} // namespace

Credit defaultCredit() {
    return {
        {Stage::compiles, 10}, {Stage::output, 20}, {Stage::trials, 40}, {Stage::clean, 15}, {Stage::requirements, 15}};
}

double Assignment::totalPoints() const {
    double total = 0;
    for (const AssignedExercise& exercise : exercises) total += exercise.points;
    return total;
}

int Assignment::daysLate(const Moment& submitted) const {
    if (!due) return 0;
    std::chrono::seconds delay = submitted.clock - due->clock - late.grace;
    if (submitted.offsetFromUtc && due->offsetFromUtc) delay -= *submitted.offsetFromUtc - *due->offsetFromUtc;
    return std::max(0, static_cast<int>(std::chrono::ceil<std::chrono::days>(delay).count()));
}

double Assignment::shareAfter(int daysLate) const {
    if (late.lastDay && daysLate > *late.lastDay) return 0;
    return std::clamp((100 - late.percentPerDay * daysLate) / 100, 0.0, 1.0);
}

Assignment loadAssignment(const Installation& installation, const fs::path& file) {
    const toml::table document = parseToml(file, "assignments");
    const Table table(document, file, {"format", "name", "due", "time_limit", "late", "credit", "exercises"});

    Assignment assignment;
    assignment.folder = fs::absolute(file).lexically_normal().parent_path();
    const auto name = table.find<std::string>("name");
    if (name && !isAssignmentName(*name)) table.reject("name", std::string("takes ") + nameRule);
    assignment.name = name.value_or(assignment.folder.filename());
    if (const auto due = table.find<std::string>("due")) {
        assignment.due = parseMoment(*due);
        if (!assignment.due) table.reject("due", "takes a date such as \"2027-01-15\" or \"2027-01-15 17:00 -05:00\"");
    }
    assignment.seconds = table.findWithin<double>("time_limit", 1, 3600);
    if (const auto late = table.table("late", {"percent_per_day", "grace_minutes", "last_day"})) {
        assignment.late = latePolicyOf(*late);
    }

    const Credit credit = creditOf(table, defaultCredit());
    for (const Table& entry : table.tables("exercises", {"exercise", "points", "course", "credit"})) {
        const Unit unit = unitOf(entry, installation, assignment.folder);
        for (const AssignedExercise& earlier : assignment.exercises) {
            if (earlier.unit.number() == unit.number()) entry.reject("exercise", unit.number() + " is listed twice");
        }
        assignment.exercises.push_back(exerciseOf(entry, unit, credit));
    }
    if (assignment.exercises.empty()) table.reject("exercises", "is missing");
    return assignment;
}

fs::path folderOfAssignment(const Installation& installation, const std::string& name) {
    if (name.empty()) throw std::runtime_error("Name the assignment with NAME=. " + knownAssignments(installation));
    if (!isAssignmentName(name)) throw std::runtime_error("NAME=" + name + " makes no sense: it takes " + nameRule);
    return assignmentsFolder(installation) / name;
}

bool isBundle(const Installation& installation) {
    return fs::exists(installation.root / fileName);
}

Assignment findAssignment(const Installation& installation, const std::string& name) {
    if (isBundle(installation)) return loadAssignment(installation, installation.root / fileName);
    const fs::path file = folderOfAssignment(installation, name) / fileName;
    if (!fs::exists(file)) {
        throw std::runtime_error("There is no assignment " + name + ". " + knownAssignments(installation));
    }
    Assignment assignment = loadAssignment(installation, file);
    assignment.name = name; // A copied folder must not write over its original's results.
    return assignment;
}

std::string privateSeedOf(const Assignment& assignment) {
    const fs::path file = assignment.folder / "seed";
    if (!fs::exists(file)) {
        std::random_device random;
        const fs::path draft = writeNumberedFile(assignment.folder / "seed.tmp", "");
        fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
        writeFile(draft, fmt::format("{:08x}{:08x}{:08x}{:08x}\n", random(), random(), random(), random()));
        // Unlike a rename, a link never replaces: graders that start together all get the first one's seed.
        std::error_code noLink;
        fs::create_hard_link(draft, file, noLink);
        if (!fs::exists(file)) fs::rename(draft, file); // Some file systems have no links.
        fs::remove(draft);
    }
    const std::vector<std::string> lines = linesOf(readFile(file));
    std::string seed = trim(join(lines, "\n"));
    if (seed.empty()) throw std::runtime_error(file.string() + " is empty. Restore it, or delete it for a new seed.");
    return seed;
}

} // namespace warpwise
