// warpwise-class COMMAND: the program behind the instructor's make targets. It stands apart from `warpwise` so that
// a student need not build it.
#include <functional>
#include <map>
#include <stdexcept>

#include "cli/class/commands.h"
#include "cli/program.h"

int main(int argc, char** argv) {
    using namespace warpwise;
    const std::map<std::string, int (*)(const Installation&)> commands = {
        {"assign", assignCommand},
        {"new-exercise", newExerciseCommand},
        {"self-check", selfCheckCommand},
        {"grade", gradeCommand},
        {"grade-collect", gradeCollectCommand},
        {"grade-share", gradeShareCommand},
        {"autograde", autogradeCommand},
        {"gradescope", gradescopeCommand},
        {"classroom50", classroom50Command},
        {"prepare-judges", prepareJudgesCommand},
    };
    return runProgram([&] {
        const auto command = commands.find(argc == 2 ? argv[1] : "");
        if (command == commands.end()) throw std::runtime_error("Run this through make: see docs/instructors.md.");
        return command->second(findInstallation());
    });
}
