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
    for (const std::string& name : exercise.studentsFiles()) {
        Exercise part = exercise;
        part.file.replace_filename(name);
        part.skeleton.replace_filename(name);
        const std::string shown = installation.shown(part.file);
        const bool exists = fs::exists(part.file);
        if (fs::is_regular_file(part.file) && isUntouched(part, readFile(part.file))) {
            fmt::print("{} is the skeleton already.\n", shown);
            continue;
        }
        const std::string skeleton = readFile(part.skeleton);
        if (exists) fmt::print("Your version is kept as {}\n", installation.shown(student.keepCopy(unit, part.file)));
        replaceFile(part.file, skeleton);
        fmt::print("{} is the skeleton again.\n", shown);
    }
    // The last check stays on record, so that copying the kept file back brings its verdict back too.
    student.progress().update(unit, [](ExerciseRecord& record) { record.hintsShown = 0; });
    return 0;
}

} // namespace warpwise
