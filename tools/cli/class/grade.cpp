// `make grade`: plan, grade, write the results. A cluster runs the last two apart, as grade-share and grade-collect.
#include "cli/class/grade.h"

#include <algorithm>
#include <charconv>
#include <iostream>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/grading/choose_confinement.h"
#include "classroom/grading/class_grading.h"
#include "classroom/results/results.h"
#include "cli/class/commands.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

constexpr std::size_t linesShown = 8;

template <class Number>
std::optional<Number> numberBetween(const std::string& text, Number least, Number most) {
    Number number{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool isGood = failure == std::errc() && end == text.data() + text.size() && number >= least && number <= most;
    return isGood ? std::optional(number) : std::nullopt;
}

template <class Number>
std::optional<Number> numberOption(const std::string& name, Number least, Number most) {
    const std::string text = option(name);
    const std::optional<Number> number = numberBetween(text, least, most);
    if (number || text.empty()) return number;
    throw std::runtime_error(
        fmt::format("{}={} makes no sense: it takes a number from {} to {}.", name, text, least, most));
}

Share shareOption() {
    constexpr std::size_t mostShares = 10'000'000;
    const std::vector<std::string> parts = split(option("SHARE"), '/');
    const auto count = numberBetween<std::size_t>(parts.back(), 1, mostShares);
    const auto index = numberBetween<std::size_t>(parts.front(), 0, count.value_or(1) - 1);
    if (parts.size() == 2 && count && index) return {*index, *count};
    throw std::runtime_error("SHARE=" + option("SHARE") + " makes no sense: it takes i/n, with i from 0 to n - 1.");
}

void showList(const std::string& heading, const std::vector<std::string>& lines, std::size_t most) {
    std::cout << '\n' << paragraph(heading, 0);
    // The dash keeps a student's name from the start of a line, where a CI service would read it as a command.
    for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) std::cout << "  - " << lines[i] << '\n';
    if (lines.size() > most) std::cout << fmt::format("  And {} more.\n", lines.size() - most);
}

void showResults(const ClassPlan& plan, const Results& results) {
    const ClassMarks& marks = results.marks;
    const auto place = [&](const char* name) { return (plan.out.path() / name).string(); };
    if (!results.changes.empty()) {
        showList("Marks that changed since the last run:", results.changes, results.changes.size());
    } else if (!results.isFirstRun) {
        std::cout << "\nNo mark changed since the last run.\n";
    }
    if (!results.keptCopies.empty()) {
        std::vector<std::string> copies;
        copies.reserve(results.keptCopies.size());
        for (const fs::path& copy : results.keptCopies) copies.push_back(printable(copy.string()));
        showList(fmt::format("Some results were edited by hand. A mark that you set in {} survives each run. Your "
                             "versions are kept as:",
                             plan.installation.shown(overridesFileOf(plan.assignment))),
                 copies, linesShown);
    }
    if (!marks.notices.empty()) {
        std::vector<std::string> notices;
        notices.reserve(marks.notices.size());
        for (const Notice& notice : marks.notices) notices.push_back(noticeText(notice));
        showList(fmt::format("{} for your attention, in {}:", counted(std::ssize(notices), "notice"),
                             place("attention.txt")),
                 notices, linesShown);
    }

    std::cout << fmt::format("\n{} of {} graded. Confinement: {}.\n", marks.students.size() - marks.notGraded(),
                             counted(std::ssize(marks.students), "student"),
                             marks.confinement ? nameOf(*marks.confinement) : "nothing was run");
    const auto row = [&](const char* title, const std::string& text) {
        std::cout << fmt::format("  {:<10} {}\n", title, printable(text));
    };
    row("Marks", place("grades.csv"));
    if (plan.lists.gradebook)
        row("To upload", place("gradebook.csv") + ", with " + counted(results.gradebookMarks, "mark"));
    row("Feedback", place("feedback"));
    if (fs::exists(place("feedback.zip"))) row("To upload", place("feedback.zip"));
    if (plan.assignment.hasLeaderboard) row("To publish", place("leaderboard.html"));
    row("Overview", place("overview.html"));
    if (marks.hasStrayOverride) {
        std::cout << "\nThese marks are not final, since an override matches nobody. Mend it, and run this again.\n";
    } else if (marks.notGraded() > 0) {
        std::cout << "\nSettle what the notices name, or set those marks in overrides.toml. Then run this again.\n";
    }
}

} // namespace

ClassRequest classRequestFromOptions() {
    for (const char* name : {"NAME", "SUBMISSIONS", "OUT"}) {
        if (!option(name).empty()) continue;
        throw std::runtime_error(fmt::format(
            "{}= is missing. For example: make grade NAME=lab1 SUBMISSIONS=submissions.zip OUT=../lab1-marks", name));
    }
    if (!option("COLUMN").empty() && option("GRADEBOOK").empty()) {
        throw std::runtime_error("COLUMN= names a column of the gradebook, but GRADEBOOK= is missing.");
    }
    return {.name = option("NAME"),
            .submissions = inputOption("SUBMISSIONS"),
            .out = pathOption("OUT"),
            .roster = inputOption("ROSTER"),
            .gradebook = inputOption("GRADEBOOK"),
            .column = option("COLUMN"),
            .times = inputOption("TIMES"),
            .levels = levelsFor(option("SANDBOX")),
            .jobs = numberOption("JOBS", 1U, 1024U),
            .seconds = numberOption("TIMEOUT", 0.1, 86400.0)};
}

int finishGrading(const ClassPlan& plan) {
    const Results results = writeResults(plan);
    showResults(plan, results);
    return results.marks.notGraded() == 0 && !results.marks.hasStrayOverride ? 0 : 1;
}

int gradeCommand(const Installation& installation) {
    const bool usesSlurm = numberOption("SLURM", 0, 1) == 1;
    if (!usesSlurm && !option("SBATCH").empty()) throw std::runtime_error("SBATCH= goes with SLURM=1.");
    const ClassPlan plan(installation, classRequestFromOptions());
    if (usesSlurm) return gradeOnSlurm(plan);
    const OpenFile lock = plan.out.lock();
    const std::vector<Task> tasks = plan.toDo();
    std::cout << fmt::format("{}: {} sent {}, of which {} graded already.\n", printable(plan.assignment.name),
                             counted(std::ssize(plan.intake.handins), "student"),
                             counted(std::ssize(plan.tasks), "distinct answer"), plan.tasks.size() - tasks.size())
              << std::flush;
    gradeTasks(plan, tasks);
    return finishGrading(plan);
}

int gradeShareCommand(const Installation& installation) {
    const Share share = shareOption();
    const ClassPlan plan(installation, classRequestFromOptions());
    gradeTasks(plan, plan.toDo(share));
    return 0;
}

int gradeCollectCommand(const Installation& installation) {
    const ClassPlan plan(installation, classRequestFromOptions());
    const OpenFile lock = plan.out.lock();
    return finishGrading(plan);
}

} // namespace warpwise
