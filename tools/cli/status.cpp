// Plain `make`: where the student is. It compiles nothing, so it knows which files were edited, not which pass.
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/commands.h"
#include "grader/terminal.h"

namespace warpwise {

int statusCommand(const Installation& installation, const Options& /*options*/) {
    const Style style = Style::of(STDOUT_FILENO);
    const std::vector<Unit> units = unitsOf(installation.root);
    if (units.empty()) throw std::runtime_error("There are no lessons in " + installation.root.string() + ".");

    const auto isEdited = [](const Unit& unit) { return !isUntouched(loadExercise(unit.exerciseFolder())); };
    const auto edited = std::ranges::count_if(units, isEdited);
    const auto lastEdited = std::find_if(units.rbegin(), units.rend(), isEdited);
    const Unit& unit = lastEdited == units.rend() ? units.front() : *lastEdited;

    fmt::print("{}: learn CUDA, with a GPU or without one.\n\n", style.strong("Warpwise"));
    if (edited == 0) {
        fmt::print("Start with lesson {}:\n\n", unit.label());
    } else {
        fmt::print("You have worked on {} of {}. The furthest is {}:\n\n", edited,
                   counted(std::ssize(units), "exercise"), unit.label());
    }
    fmt::print("  read   {}\n", installation.shown(unit.lessonFolder() / "README.md"));
    fmt::print("  type   {}\n", style.strong("make run-" + unit.number()));
    fmt::print("  edit   {}\n", installation.shown(loadExercise(unit.exerciseFolder()).file));
    fmt::print("  type   {}\n\n", style.strong("make check-" + unit.number()));
    fmt::print(
        "make check grades every exercise; make run FILE=my.cu runs any program; make doctor checks this machine.\n");
    return 0;
}

} // namespace warpwise
