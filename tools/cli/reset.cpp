// reset-NN: the skeleton again. It need not ask, because it first keeps a copy of the student's file.
#include <stdexcept>

#include <fmt/format.h>

#include "base/safe_files.h"
#include "cli/commands.h"
#include "cli/student.h"

namespace warpwise {

int resetCommand(const Installation& installation, const Options& options) {
    if (options.lesson.empty()) throw std::runtime_error("Name the exercise to reset, as in: make reset-08");
    Screen screen;
    const Student student(installation, screen);
    const Unit unit = student.unitFor(options.lesson);
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    const std::string shown = installation.shown(exercise.file);

    if (isUntouched(exercise)) {
        fmt::print("{} is the skeleton already.\n", shown);
    } else {
        const std::string skeleton = readFile(exercise.skeleton);
        if (fs::exists(exercise.file)) {
            const fs::path copy = student.keepCopy(unit, exercise.file);
            fmt::print("Your version is kept as {}\n", installation.shown(copy));
        }
        replaceFile(exercise.file, skeleton);
        fmt::print("{} is the skeleton again.\n", shown);
    }
    // The last check stays on record, so that copying the kept file back brings its verdict back too.
    student.progress().update(unit, [](ExerciseRecord& record) { record.hintsShown = 0; });
    return 0;
}

} // namespace warpwise
