// make new-exercise and make self-check.
#include <fmt/format.h>

#include "classroom/authoring/lab_import.h"
#include "classroom/authoring/review.h"
#include "classroom/authoring/scaffold.h"
#include "cli/class/commands.h"
#include "grader/terminal.h"

namespace warpwise {

namespace {

void listFoldersOf(const Installation& installation, const Unit& unit) {
    for (const fs::path& folder : {unit.lessonFolder(), unit.exerciseFolder(), unit.solutionFolder()}) {
        fmt::print("  {}/\n", installation.shown(folder));
    }
}

int bringInLab(const Installation& installation) {
    const Unit unit = newUnit(installation, option("NAME"));
    const std::vector<std::string> notes =
        importLab(installation, unit, {inputOption("FROM"), option("NVCCFLAGS"), option("ARGS")});
    fmt::print("Wrote {}, from your lab:\n\n", unit.label());
    listFoldersOf(installation, unit);
    fmt::print("\n");
    for (const std::string& note : notes) fmt::print("{}", paragraph(note, 0));
    fmt::print("\ndocs/labs.md explains each file. Now see how well its cases tell right from wrong:\n\n"
               "  make self-check NAME={}{}\n",
               unit.shortName(), installation.courseOption());
    return 0;
}

} // namespace

int newExerciseCommand(const Installation& installation) {
    if (!option("FROM").empty()) return bringInLab(installation);
    const Unit unit = scaffoldUnit(installation, option("NAME"));
    fmt::print("Wrote {}, with a small task for you to replace:\n\n", unit.label());
    listFoldersOf(installation, unit);
    fmt::print("\ndocs/authoring.md explains each file. After each change, run the self-check:\n\n"
               "  make test ONLY=course FILTER='[{}]'{}\n",
               unit.number(), installation.courseOption());
    return 0;
}

int selfCheckCommand(const Installation& installation) {
    if (option("NAME").empty()) throw std::runtime_error("Name the exercise, as in: make self-check NAME=56");
    const Unit unit = findUnit(installation.course(), option("NAME"));
    fmt::print("{}\n\n", unit.label());
    std::map<Remark::Kind, int> counts;
    reviewUnit(installation, unit, [&](const Remark& remark) {
        constexpr std::array labels = {"ok", "weak", "FAIL", "..."};
        constexpr std::size_t indent = 8;
        ++counts[remark.kind];
        fmt::print("  {:<6}{}{}", labels.at(static_cast<std::size_t>(remark.kind)),
                   paragraph(remark.text, indent).substr(indent), remark.detail);
        std::fflush(stdout);
    });
    fmt::print("\n  {}, and {}.\n", counted(counts[Remark::Kind::fault], "fault"),
               counted(counts[Remark::Kind::weak], "weak point"));
    return counts[Remark::Kind::fault] == 0 ? 0 : 1;
}

} // namespace warpwise
