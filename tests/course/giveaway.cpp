#include "course/giveaway.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <catch2/catch_test_macros.hpp>

#include "support/workbench.h"

namespace warpwise::testing {
namespace {

using Lines = std::set<std::string>;

/// Without comments and spacing, and without the lines that are only punctuation.
Lines codeIn(const std::string& text) {
    Lines code;
    for (std::string line : linesOf(text)) {
        line.erase(std::min(line.find("//"), line.size()));
        std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
        if (std::ranges::any_of(line, [](unsigned char c) { return std::isalnum(c) != 0; })) code.insert(line);
    }
    return code;
}

Lines without(Lines lines, const std::string& text) {
    for (const std::string& line : codeIn(text)) lines.erase(line);
    return lines;
}

/// One line in common is chance.
bool givesAway(const std::string& text, const Lines& answer) {
    const std::size_t shown = answer.size() - without(answer, text).size();
    return shown >= 2 && 2 * shown > answer.size();
}

TEST_CASE("A text gives an answer away when it has most of its lines, however they are laid out", "[giveaway]") {
    const Lines answer = codeIn("a = 1;\nif (a) {\n    b = 2; // Why.\n}\n\nc = 3;\n");
    CHECK(givesAway("Some prose.\n\tb=2;\r\nc = 3; // Another reason.\nd = 4;\n  a = 1;\n", answer));
    CHECK_FALSE(givesAway("a = 1;\nb = 2;\n}\n\n", answer));
    CHECK_FALSE(givesAway("a = 1;\n", codeIn("a = 1;\n")));
}

} // namespace

void checkNoGiveaway(const Unit& unit) {
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    const Lines added =
        without(codeIn(readFile(unit.solutionFolder() / exercise.file.filename())), readFile(exercise.skeleton));
    // The lesson's program is there to be imitated, so only the rest is the student's to find.
    const Lines toFind = without(added, readFile(loadLesson(unit.lessonFolder()).program));
    for (const Unit& read : unitsOf(unit.root)) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(read.lessonFolder())) {
            if (!entry.is_regular_file()) continue;
            INFO(installation().shown(entry.path()) << " has most of the lines that answer exercise " << unit.number()
                                                    << ". Take them out, or move the file under solutions/.");
            CHECK_FALSE(givesAway(readFile(entry.path()), toFind));
        }
        if (read.name == unit.name) break; // A later lesson may build on the answer.
    }
}

} // namespace warpwise::testing
