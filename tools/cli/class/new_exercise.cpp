// make new-exercise: a small unit that passes the self-check, for its author to change step by step.
#include <fmt/format.h>

#include "classroom/assignment/scaffold.h"
#include "cli/class/commands.h"

namespace warpwise {

int newExerciseCommand(const Installation& installation) {
    const Unit unit = scaffoldUnit(installation, option("NAME"));
    fmt::print("Wrote {}, with a small task for you to replace:\n\n", unit.label());
    for (const fs::path& folder : {unit.lessonFolder(), unit.exerciseFolder(), unit.solutionFolder()}) {
        fmt::print("  {}/\n", installation.shown(folder));
    }
    fmt::print("\ndocs/authoring.md explains each file. After each change, run the self-check:\n\n"
               "  make test ONLY=course FILTER='[{}]'{}\n",
               unit.number(), installation.courseOption());
    return 0;
}

} // namespace warpwise
