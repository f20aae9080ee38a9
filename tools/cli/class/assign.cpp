// make assign: writes an assignment's file from make's variables, or reads the one that is there, and packs its bundle.
#include <algorithm>
#include <charconv>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "base/safe_files.h"
#include "base/shell_words.h"
#include "classroom/assignment/assignment_text.h"
#include "classroom/assignment/overrides.h"
#include "classroom/assignment/private_files.h"
#include "classroom/assignment/seed.h"
#include "classroom/gradebook/class_table.h"
#include "classroom/variants/handouts.h"
#include "cli/class/commands.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

constexpr const char* overridesExample =
    R"(# Your corrections to the marks. Grading reads this file, and never changes it.
format = 1

# [[override]]
# student = "doejane_4021"      # as in grades.csv, or an id, a name or a group
# exercise = "08"               # without this line, the whole assignment
# points = 8
# days_late = 0                 # in place of what the platform says
# extra_days = 2                # an extension; or a due date of their own: due = "2027-01-18"
# comment = "Extension agreed."
)";

[[noreturn]] void reject(const std::string& name, const std::string& wanted) {
    throw std::runtime_error(name + "=" + option(name) + " makes no sense: it takes " + wanted + ".");
}

std::optional<double> numberUpTo(double most, std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool isWhole = error == std::errc{} && end == text.data() + text.size();
    return isWhole && number >= 0 && number <= most ? std::optional(number) : std::nullopt;
}

Unit unitFor(const Installation& installation, const std::string& wanted) {
    const bool isInCourse =
        std::ranges::any_of(unitsOf(installation.course()), [&](const Unit& unit) { return unit.isCalled(wanted); });
    return findUnit(isInCourse ? installation.course() : installation.root, wanted);
}

std::vector<AssignedExercise> chosenExercises(const Installation& installation) {
    if (!fs::is_directory(installation.course() / "exercises")) reject("COURSE", "a folder that has exercises/ in it");
    std::vector<AssignedExercise> exercises;
    std::set<std::string> numbers;
    for (const std::string& wanted : shellWords(replaceAll(option("EXERCISES"), ",", " "))) {
        const Unit unit = unitFor(installation, wanted);
        if (!numbers.insert(unit.number()).second) reject("EXERCISES", "each number once");
        exercises.push_back({unit, loadExercise(unit.exerciseFolder()).file.filename()});
    }
    if (exercises.empty()) reject("EXERCISES", "numbers, such as \"08 09\"");

    const std::vector<std::string> points = shellWords(option("POINTS"));
    for (std::size_t i = 0; i < exercises.size() && !points.empty(); ++i) {
        const std::optional<double> number = numberUpTo(mostPoints, points[i % points.size()]);
        if (!number || (points.size() != 1 && points.size() != exercises.size())) {
            reject("POINTS", "one number for all the exercises, or one for each, such as \"10 7.5\"");
        }
        exercises[i].points = *number;
    }
    for (AssignedExercise& exercise : exercises) exercise.takeUsualHiddenPoints();
    return exercises;
}

Assignment assignmentFromOptions(const Installation& installation) {
    Assignment assignment;
    assignment.name = option("NAME");
    assignment.folder = folderOfAssignment(installation, assignment.name);
    assignment.exercises = chosenExercises(installation);
    try {
        if (!option("DUE").empty()) assignment.due = readMoment(option("DUE"));
    } catch (const UnclearDate& reason) {
        throw std::runtime_error(fmt::format("DUE={} makes no sense: it {}.", option("DUE"), reason.what()));
    }
    if (const std::string late = option("LATE"); !late.empty()) {
        const std::optional<double> percent =
            numberUpTo(100, late.substr(0, late.size() - (late.ends_with('%') ? 1 : 0)));
        if (!percent) reject("LATE", "the percent that each late day costs, from 0 to 100");
        assignment.late.percentPerDay = *percent;
    }
    const std::optional<Varying> varying = varyingNamed(option("VARIANTS").empty() ? "0" : option("VARIANTS"));
    if (!varying) reject("VARIANTS", "student or group");
    assignment.variants = *varying;
    return assignment;
}

Assignment assignmentFromFile(const Installation& installation) {
    Assignment assignment = findAssignment(installation, option("NAME"));
    if (!(option("POINTS") + option("DUE") + option("LATE") + option("VARIANTS")).empty()) {
        throw std::runtime_error("POINTS=, DUE=, LATE= and VARIANTS= go with EXERCISES=. To change only them, edit " +
                                 installation.shown(assignment.folder / "assignment.toml") +
                                 ", then run: make assign NAME=" + assignment.name);
    }
    return assignment;
}

/// Empty without ROSTER=, which only the first draw needs.
Roster rosterFor(const Assignment& assignment) {
    const fs::path file = inputOption("ROSTER");
    if (assignment.variants == Varying::nobody) {
        if (!file.empty()) throw std::runtime_error("ROSTER= is for drawing variants here, so it goes with VARIANTS=.");
        return {};
    }
    const auto isVaried = [&](const AssignedExercise& exercise) { return varies(assignment, exercise); };
    if (std::ranges::none_of(assignment.exercises, isVaried))
        throw std::runtime_error("None of these exercises has variants. docs/variants.md lists those that do.");
    if (file.empty() && Draws(assignment).all().empty())
        throw std::runtime_error("Variants are drawn for the students on a list. Name it with ROSTER=.");
    Roster roster = file.empty() ? Roster{} : readClassTable(file).roster;
    const auto hasGroup = [](const Enrolled& person) { return !person.groups.empty(); };
    if (assignment.variants == Varying::group && !file.empty() && std::ranges::none_of(roster.rows, hasGroup))
        throw std::runtime_error(file.string() + " has no column Group or Team, which variants for groups need.");
    return roster;
}

void handOutVariants(const Installation& installation, const Assignment& assignment, const Roster& roster,
                     VariantBundles& bundles) {
    Draws draws(assignment);
    const std::vector<const Draw*> ofRows = draws.extend(roster, privateSeedOf(assignment));
    draws.makeAll(installation);
    draws.save();
    writeHandouts(assignment, draws, roster, ofRows, bundles);
}

void saveFile(const Installation& installation, const Assignment& assignment) {
    const fs::path file = assignment.folder / "assignment.toml";
    const std::string text = instructorsFileOf(installation, assignment);
    if (fs::exists(file) && readFile(file) != text) {
        const fs::path copy = writeNumberedFile(file, readFile(file));
        fmt::print("The assignment's file is written afresh. The earlier one is kept as {}\n\n",
                   installation.shown(copy));
    }
    replaceFile(file, text);
}

void describe(const Installation& installation, const Assignment& assignment) {
    fmt::print("{}: {:g} points, {}\n\n", assignment.name, assignment.totalPoints(),
               assignment.due ? "due " + textOf(*assignment.due) : "with no due date");
    std::vector<std::string> notes;
    std::vector<std::string> published;
    std::set<std::string> fileNames;
    for (const AssignedExercise& exercise : assignment.exercises) {
        fmt::print("  {:<24} {:<24} {:g}{}{}\n", exercise.unit.label(), exercise.fileName, exercise.points,
                   exercise.hidden > 0 ? fmt::format(", {:g} of them hidden", exercise.hidden) : "",
                   varies(assignment, exercise) ? ", in variants" : "");
        if (exercise.unit.root == installation.root && !varies(assignment, exercise))
            published.push_back(exercise.unit.number());
        if (fileNames.insert(exercise.fileName).second) continue;
        notes.push_back("Two exercises have a file called " + exercise.fileName +
                        ". Rename one, or students must hand in the zip from make submit, which tells them apart.");
    }
    if (!published.empty()) {
        notes.push_back("The solutions that come with this repository are public, and you assigned " +
                        join(published, ", ") + " from it. docs/assignments.md says how to set private exercises.");
    }
    for (const std::string& note : notes) fmt::print("\n{}", paragraph(note, 0));
}

} // namespace

int assignCommand(const Installation& installation) {
    if (isBundle(installation)) throw std::runtime_error("This is a student's bundle. Assign from the full course.");
    const bool isNew = !option("EXERCISES").empty();
    const Assignment assignment = isNew ? assignmentFromOptions(installation) : assignmentFromFile(installation);
    const Roster roster = rosterFor(assignment);
    VariantBundles bundles(installation, assignment);
    Bundle bundle = bundles.common();
    for (ZipMember& member : bundle.members) member.path = assignment.name + "/" + member.path;

    if (!option("SEED").empty() && option("SEED") != "new") reject("SEED", "only the word new");
    if (option("SEED") == "new" || !fs::exists(assignment.folder / "assignment.toml")) makeSeed(assignment);
    privateSeedOf(assignment);
    if (isNew) saveFile(installation, assignment);
    if (!fs::exists(overridesFileOf(assignment))) replaceFile(overridesFileOf(assignment), overridesExample);
    if (assignment.variants != Varying::nobody) handOutVariants(installation, assignment, roster, bundles);
    guardPrivateFiles(assignment.folder);
    const fs::path zip = assignment.folder / (assignment.name + ".zip");
    writeZip(zip, bundle.members);

    describe(installation, assignment);
    for (const std::string& note : bundle.notes) fmt::print("\n{}", paragraph(note, 0));
    fmt::print("\n  hand out   {}\n", installation.shown(zip));
    if (assignment.variants != Varying::nobody) {
        fmt::print("  and        each student's own zip from {0}/, as listed in {0}.csv\n",
                   installation.shown(assignment.folder / "variants"));
    }
    fmt::print("  to change  edit {}, then: make assign NAME={}\n",
               installation.shown(assignment.folder / "assignment.toml"), assignment.name);
    return 0;
}

} // namespace warpwise
