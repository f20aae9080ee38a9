// warpwise-submit: the program behind `make submit`. It stands apart so that a student builds no more of the
// classroom than this.
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/assignment/answer_pack.h"
#include "classroom/assignment/location.h"
#include "cli/class/commands.h"
#include "cli/program.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

int submit(const Installation& installation) {
    const AssignedUnits assigned = findAssignedUnits(installation, option("NAME"));
    const std::string name = zipNameFor(assigned.assignment, option("NAME"));
    const AnswerPack pack = packAnswers(assigned.units, installation.root);
    if (pack.members.empty()) throw std::runtime_error("There is nothing to pack. " + join(pack.warnings, " "));
    writeZip(installation.root / name, pack.members);

    fmt::print("Packed {}:\n", counted(std::ssize(pack.members), "file"));
    for (const ZipMember& member : pack.members) fmt::print("  {}\n", printable(member.path));
    for (const std::string& warning : pack.warnings) fmt::print("\n{}", paragraph("Warning: " + warning, 0));
    fmt::print("\nNothing has been sent. Hand in {} as your instructor asks.\n", printable(name));
    return 0;
}

} // namespace
} // namespace warpwise

int main() {
    return warpwise::runProgram([] { return warpwise::submit(warpwise::findInstallation()); });
}
