// Plain `make`, next and progress: where the student is. They compile nothing.
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/views.h"

namespace warpwise {
namespace {

std::string stepsFor(const Installation& installation, const Unit& unit, const Style& style) {
    const std::string run =
        "  type   " + style.strong("make run-" + unit.shortName() + installation.courseOption()) + "\n";
    return fmt::format("  read   {}\n{}  edit   {}\n  type   {}\n",
                       installation.shown(unit.lessonFolder() / "README.md"),
                       fs::exists(unit.lessonFolder() / "lesson.toml") ? run : "",
                       installation.shown(loadExercise(unit.exerciseFolder()).file),
                       style.strong("make check-" + unit.shortName() + installation.courseOption()));
}

std::string whatIsNext(const Installation& installation, const Standings& standings, const Style& style) {
    const auto next = std::ranges::find_if(standings, [](const auto& row) { return row.standing != Standing::passed; });
    if (next == standings.end()) return "Every exercise has passed. Well done!\n";

    const Unit& unit = next->unit;
    std::string heading = (next == standings.begin() ? "Start with lesson " : "Next is lesson ") + unit.label();
    if (next->standing != Standing::notStarted) {
        heading = fmt::format(
            "Go on with lesson {}, {}", unit.label(),
            next->standing == Standing::failing ? "whose last check failed" : "whose latest edit is unchecked");
    }
    const std::string hint =
        next->standing == Standing::failing
            ? "  stuck? " + style.strong("make hint-" + unit.shortName() + installation.courseOption()) + "\n"
            : "";
    return heading + ":\n\n" + stepsFor(installation, unit, style) + hint;
}

} // namespace

int statusCommand(const Installation& installation, const Options& /*options*/) {
    Screen screen;
    const Style style = Style::of(STDOUT_FILENO);
    const Standings standings = Student(installation, screen).standings();
    fmt::print("{}: learn CUDA, with a GPU or without one.\n\n{}\n{}\n", style.strong("Warpwise"),
               progressBar(standings, style), whatIsNext(installation, standings, style));
    fmt::print("{} grades each time you save. make progress lists the exercises;\n"
               "make run FILE=my.cu runs any program; make doctor checks this machine.\n",
               style.strong("make watch"));
    return 0;
}

int nextCommand(const Installation& installation, const Options& /*options*/) {
    Screen screen;
    fmt::print("{}", whatIsNext(installation, Student(installation, screen).standings(), Style::of(STDOUT_FILENO)));
    return 0;
}

int progressCommand(const Installation& installation, const Options& /*options*/) {
    Screen screen;
    const Style style = Style::of(STDOUT_FILENO);
    const Standings standings = Student(installation, screen).standings();
    fmt::print("{}\n{}", overview(standings, firstUnsolved(standings), style), progressBar(standings, style));
    if (std::ranges::count(standings, Standing::unchecked, &UnitStanding::standing) > 0) {
        fmt::print("\n  make check grades what is unchecked.\n");
    }
    return 0;
}

} // namespace warpwise
