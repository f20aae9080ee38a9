// Every mutant of every solution must fail its exercise, unless equivalent/ says why it is as right as the solution.
#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "base/hash.h"
#include "classroom/authoring/mutation.h"
#include "grader/check.h"
#include "support/register.h"
#include "support/workbench.h"

namespace warpwise::testing {
namespace {

/// Each as "NN:LINE CHANGE". The reasons stand in comments.
std::vector<std::string> equivalents() {
    std::vector<std::string> lines;
    for (const fs::path& file : fs::directory_iterator(installation().root / "tests/mutants/equivalent")) {
        std::ranges::copy(linesOf(readFile(file)), std::back_inserter(lines));
    }
    std::erase_if(lines, [](const std::string& line) { return line.empty() || line.starts_with('#'); });
    return lines;
}

/// By the folders alone, since a manifest cannot be read before main. The self-check reports a missing file.
std::vector<Mutant> mutantsFor(const Unit& unit) {
    std::error_code absent;
    for (const fs::path& skeleton : fs::directory_iterator(unit.exerciseFolder() / ".skeleton", absent)) {
        const fs::path solution = unit.solutionFolder() / skeleton.filename();
        if (fs::exists(solution)) return mutantsOf(readFile(solution), readFile(skeleton));
    }
    return {};
}

void checkMutant(const Unit& unit, const Mutant& mutant, const std::string& name) {
    const Folder folder;
    const fs::path file = folder.write(loadExercise(unit.exerciseFolder()).file.filename(), mutant.text);
    const Report report =
        checkExercise(installation(), unit, file, {.backend = Backend::sim, .seed = 1, .shrinks = false});
    INFO(describe(report));
    CHECK_FALSE(hasKind(report.findings, FindingKind::compileError));
    const bool isEquivalent = std::ranges::count(equivalents(), name) > 0;
    INFO("A survivor needs a trial that it fails, or a place in tests/mutants/equivalent/.");
    CHECK(nameOf(report.verdict()) == (isEquivalent ? "pass" : "fail"));
}

const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const Unit& unit : unitsOf(installation().root)) {
        for (const Mutant& mutant : mutantsFor(unit)) {
            const std::string name = fmt::format("{}:{} {}", unit.number(), mutant.line, mutant.change);
            if (std::ranges::count(all, name) > 0) continue;
            all.push_back(name);
            // All of them take too long for every change, so make test-slow takes one in eight.
            const std::string tags = "[" + unit.number() + "]" + (stableHash(name) % 8 == 0 ? "" : "[exhaustive]");
            addTest(name, tags, [=] { checkMutant(unit, mutant, name); });
        }
    }
    return all;
}();

TEST_CASE("There are many mutants, and each that is listed as equivalent is one of them") {
    CHECK(names.size() >= 500);
    for (const std::string& name : equivalents()) {
        INFO(name);
        CHECK(std::ranges::count(names, name) == 1);
    }
}

TEST_CASE("Only the student's own code is changed, and not its strings or comments") {
    const std::vector<Mutant> mutants =
        mutantsOf("x = a + b;\nputs(\"a + b\"); // a < b\ny = a - b;\n", "x = a + b;\n");
    REQUIRE(mutants.size() == 3);
    CHECK(mutants[0].change == "drop puts(\"a + b\");");
    CHECK(mutants[2].text == "x = a + b;\nputs(\"a + b\"); // a < b\ny = a + b;\n");
}

} // namespace
} // namespace warpwise::testing
