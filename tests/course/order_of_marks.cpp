#include "course/order_of_marks.h"

#include <algorithm>

#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>

#include "cli/patched_answer.h"
#include "grader/check.h"
#include "grader/credit.h"
#include "support/workbench.h"

namespace warpwise::testing {
namespace {

struct Mark {
    double outOfTen;
    bool hasMethod;
    std::string account;
};

class Marker {
public:
    explicit Marker(const Unit& unit)
        : unit_(unit), exercise_(loadExercise(unit.exerciseFolder())), skeleton_(assess(exercise_.skeleton)) {}

    Assessment assess(const fs::path& file) const { return assessAnswer(installation(), unit_, file, {}); }

    Mark markOf(const fs::path& file) const {
        const Assessment answer = assess(sourceFileOf(installation(), file));
        const Earned earned = earnedBy(answer, skeleton_);
        std::string account = describe(answer.report);
        for (const auto& [criterion, reason] : earned.reasons) account += nameOf(criterion) + ": " + reason + "\n";
        INFO(account);
        REQUIRE(answer.report.verdict() == Verdict::fail);
        return {percentFor(defaultCredit(), earned) / 10, earned.criteria.contains(Criterion::method), account};
    }

    /// Of a file that includes `original`, so that its headers are still found.
    Mark markAround(const fs::path& original, const std::string& before, const std::string& after) const {
        const Folder folder;
        const std::string text = fmt::format("{}\n#include \"{}\"\n{}\n", before, original.string(), after);
        return markOf(folder.write(exercise_.file.filename(), text));
    }

    const Exercise& exercise() const { return exercise_; }

private:
    const Unit& unit_;
    Exercise exercise_;
    Assessment skeleton_;
};

void checkNothingForNothing(const Marker& marker, const std::string& rightOutput) {
    const fs::path& skeleton = marker.exercise().skeleton;
    const Mark touched = marker.markAround(skeleton, "// My answer.", "");
    const Mark typedIn = marker.markAround(
        skeleton, "#include <cstdio>\n#define main givenMain",
        fmt::format("#undef main\nint main() {{ std::fputs(R\"output({})output\", stdout); }}", rightOutput));
    for (const Mark& mark : {touched, typedIn}) {
        INFO(mark.account << "The skeleton must earn nothing, even with a main that prints the expected text.");
        CHECK(mark.outOfTen == 0);
    }
}

std::optional<double> statedMarkOf(const fs::path& answer) {
    constexpr std::string_view opening = "// Earns ";
    for (const std::string& line : linesOf(readFile(answer))) {
        if (line.starts_with(opening)) return std::stod(line.substr(opening.size()));
    }
    return std::nullopt;
}

} // namespace

void checkOrderOfMarks(const Unit& unit, const std::vector<fs::path>& wrongAnswers) {
    const Marker marker(unit);
    const Exercise& exercise = marker.exercise();
    if (!exercise.trials || !contains(readFile(*exercise.trials), "[method]")) {
        for (const fs::path& answer : wrongAnswers) CHECK(marker.markOf(answer).outOfTen < 10);
        return;
    }

    const fs::path solution = unit.solutionFolder() / exercise.file.filename();
    checkNothingForNothing(marker, marker.assess(solution).report.out);
    const Mark chatty = marker.markAround(solution, "#include <cstdio>\n#define main givenMain",
                                          "#undef main\nint main() { std::puts(\"got here\"); givenMain(); }");
    {
        INFO(chatty.account << "A debugging line must cost little.");
        CHECK(chatty.outOfTen >= 8);
    }

    std::vector<double> withMethod;
    std::vector<double> without;
    for (const fs::path& answer : wrongAnswers) {
        const Mark mark = marker.markOf(answer);
        INFO(mark.account << answer.filename().string() << " earns " << mark.outOfTen
                          << ". A line must say what it should earn, as in: // Earns 7 of 10.");
        CHECK(statedMarkOf(answer).value_or(-1) == mark.outOfTen);
        (mark.hasMethod ? withMethod : without).push_back(mark.outOfTen);
    }
    INFO(unit.name << " has a [method] case, so it needs a wrong answer with the method, and one without.");
    REQUIRE_FALSE(withMethod.empty());
    REQUIRE_FALSE(without.empty());
    CHECK(std::ranges::min(withMethod) > std::ranges::max(without));
    CHECK(std::ranges::min(withMethod) < chatty.outOfTen);
}

} // namespace warpwise::testing
