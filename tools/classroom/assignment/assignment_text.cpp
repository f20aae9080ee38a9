#include "classroom/assignment/assignment_text.h"

#include <cctype>

#include <fmt/format.h>
#include "grader/course/lesson_page.h"

namespace warpwise {
namespace {

/// A key without a value becomes a comment that shows an example.
template <typename T>
std::string setting(const std::string& key, const std::optional<T>& value, const char* example, const char* meaning) {
    const std::string line = value ? fmt::format("{} = {}", key, *value) : fmt::format("# {} = {}", key, example);
    return fmt::format("{:<29} # {}\n", line, meaning);
}

std::string policyOf(const Assignment& assignment) {
    const LatePolicy& late = assignment.late;
    const auto due = assignment.due ? std::optional(tomlString(textOf(*assignment.due))) : std::nullopt;
    const auto zone = assignment.timeZone.empty() ? std::nullopt : std::optional(tomlString(assignment.timeZone));
    const auto unlessEmpty = [](auto value) { return value ? std::optional(value) : std::nullopt; };
    std::optional<std::string> variants;
    if (assignment.variants != Varying::nobody)
        variants = tomlString(assignment.variants == Varying::group ? "group" : "student");
    return setting("due", due, "\"2027-01-15 17:00\"", "a bare date means the end of that day") +
           setting("time_zone", zone, "\"Asia/Tokyo\"", "of any time that names none") +
           setting("time_limit", assignment.seconds, "30", "seconds for each run of an answer") +
           setting("variants", variants, "\"student\"", "each student, or each \"group\", gets their own") +
           setting("leaderboard", unlessEmpty(assignment.hasLeaderboard), "true", "of counted costs, under aliases") +
           "\n[late]\n" +
           setting<double>("percent_per_day", late.percentPerDay, "", "taken from the mark for each day begun") +
           setting<long>("grace_minutes", late.grace.count(), "", "added to the due date") +
           setting("last_day", late.lastDay, "3", "work that is more days late earns nothing") +
           setting("slip_days", unlessEmpty(late.slipDays), "3", "free late days for each student, over the term") +
           (late.term.empty() ? "" : "term = " + tomlString(late.term) + "\n");
}

std::string partsOf(const AssignedExercise& exercise) {
    std::string text;
    if (exercise.hidden > 0 || exercise.unit.hasHiddenTrials())
        text += setting<double>("hidden", exercise.hidden, "", "of those points, for trials that students do not get");
    if (exercise.speed > 0)
        text += fmt::format("speed = {}\nspeed_if_good = {}\n", exercise.speed, exercise.speedIfGood);
    std::vector<std::string> items;
    items.reserve(exercise.rubric.size());
    for (const auto& [name, points] : exercise.rubric)
        items.push_back(fmt::format("{{ name = {}, points = {} }}", tomlString(name), points));
    return items.empty() ? text : text + "rubric = [" + join(items, ", ") + "]\n";
}

/// Exercises under `home` go without their folder. With no home, they all do.
std::string fileOf(const Assignment& assignment, const std::string& nameLine, const std::optional<fs::path>& home) {
    std::string text = "# docs/assignments.md explains each key.\nformat = 1\n" + nameLine + policyOf(assignment);
    text += "\n# The shares of an exercise's points, in percent. They sum to 100.\n[credit]\n";
    const Credit& usual = assignment.exercises.front().credit;
    for (const auto& [criterion, percent] : usual) {
        text += setting<double>(nameOf(criterion), percent, "", meaningOf(criterion).c_str());
    }
    for (const AssignedExercise& exercise : assignment.exercises) {
        const Unit& unit = exercise.unit;
        text += fmt::format("\n[[exercises]]\nexercise = {}\npoints = {}\n", tomlString(unit.name), exercise.points);
        text += partsOf(exercise);
        if (home && unit.root != *home) text += "course = " + tomlString(unit.root) + "\n";
        if (exercise.credit == usual) continue;
        std::vector<std::string> shares;
        shares.reserve(exercise.credit.size());
        for (const auto& [criterion, percent] : exercise.credit) {
            shares.push_back(fmt::format("{} = {}", nameOf(criterion), percent));
        }
        text += "credit = { " + join(shares, ", ") + " }\n";
    }
    return text;
}

std::string deadlineOf(const Assignment& assignment) {
    const LatePolicy& late = assignment.late;
    std::string text;
    if (assignment.due) {
        const std::string zone = assignment.due->offsetFromUtc ? "" : assignment.timeZone;
        text += " Due **" + trim(textOf(*assignment.due) + " " + zone) + "**";
        text += late.grace.count() > 0 ? ", with " + counted(late.grace.count(), "minute") + " of grace." : ".";
    }
    if (late.percentPerDay > 0) {
        text += fmt::format(" Late work loses {:g}% of its mark for each day begun.", late.percentPerDay);
    }
    if (late.slipDays > 0) {
        text += " You have " + counted(late.slipDays, "slip day") + " for the term, which late work uses up first.";
    }
    if (late.lastDay == 0) return text + " Late work earns nothing.";
    if (late.lastDay) text += " Work that is more than " + counted(*late.lastDay, "day") + " late earns nothing.";
    return text;
}

std::string pointsOf(const AssignedExercise& exercise) {
    std::vector<std::string> parts;
    if (exercise.hidden > 0) parts.push_back(fmt::format("{:g} for hidden trials", exercise.hidden));
    if (exercise.speed > 0) parts.push_back(fmt::format("{:g} for speed", exercise.speed));
    for (const auto& [name, points] : exercise.rubric)
        parts.push_back(fmt::format("{:g} for {}, which a person marks", points, replaceAll(name, "|", "\\|")));
    return fmt::format("{:g}{}", exercise.points, parts.empty() ? "" : ", with " + join(parts, "; "));
}

std::string rowOf(const AssignedExercise& exercise) {
    const Unit& unit = exercise.unit;
    const bool hasPage = fs::exists(unit.lessonFolder() / "README.md");
    std::vector<std::string> files = loadExercise(unit.exerciseFolder()).studentsFiles();
    for (std::string& file : files) file = fmt::format("[{0}](exercises/{1}/{0})", file, unit.name);
    return fmt::format("| {} | {} | {} |\n",
                       hasPage ? fmt::format("[{}](lessons/{}/README.md)", unit.label(), unit.name) : unit.label(),
                       join(files, ", "), pointsOf(exercise));
}

} // namespace

std::string tomlString(const std::string& text) {
    std::string escaped;
    for (const unsigned char c : text) {
        const bool isPlain = c != '"' && c != '\\' && std::iscntrl(c) == 0;
        escaped += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("\\u{:04X}", static_cast<int>(c));
    }
    return '"' + escaped + '"';
}

std::string instructorsFileOf(const Installation& installation, const Assignment& assignment) {
    return "# After an edit, pack the students' bundle again: make assign NAME=" + assignment.name + "\n" +
           fileOf(assignment, "", installation.root);
}

std::string studentsFileOf(const Assignment& assignment) {
    return "# Marks come from the instructor's copy of this file.\n" +
           fileOf(assignment, "name = " + tomlString(assignment.name) + "\n", std::nullopt);
}

std::string frontPageOf(const Assignment& assignment) {
    const Unit& first = assignment.exercises.front().unit;
    std::string rows;
    for (const AssignedExercise& exercise : assignment.exercises) rows += rowOf(exercise);
    return fmt::format(
        R"(# {0}

A CUDA assignment worth {1:g} points.{2}{5}

| Read | Edit | Points |
|---|---|---|
{3}
You need Linux or WSL2, with make and g++, and no GPU. The first command [sets up](docs/setup.md) the rest inside this
folder, which takes a few minutes.

```sh
make                          # where you are, and what to do next
{6}make check-{4}                 # grade your answer
make watch                    # grade each time you save
{7}make submit NAME="Your Name"  # pack your answers into the zip to hand in
```

Your answers are marked by the [checks](docs/grading.md) that `make check` runs, with fresh inputs where those are random. A pass earns
all the points that the table gives for nothing else, and [assignment.toml](assignment.toml) lists the
[partial credit](docs/credit.md). Only the files in the
table, and your own files that they include, are handed in. Keep their names.
)",
        assignment.name, assignment.totalPoints(), deadlineOf(assignment), rows, first.number(),
        assignment.variants == Varying::nobody
            ? ""
            : "\n\n**You also get a small zip of your own**, with your version of the tasks. Unpack it in "
              "the same place as this one, before you start.",
        fs::exists(first.lessonFolder() / "lesson.toml")
            ? "make run-" + first.number() + "                   # run the lesson's program\n"
            : "",
        LessonPage::of(first).hints.empty() ? "" : "make hint-" + first.number() + "                  # a nudge\n");
}

} // namespace warpwise
