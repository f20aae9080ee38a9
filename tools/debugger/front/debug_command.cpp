// debug and debug-NN. docs/debug.md describes them.
#include <unistd.h>

#include "cli/last_seed.h"
#include "cli/patched_answer.h"
#include "cli/screen.h"
#include "debugger/front/adapter.h"
#include "debugger/front/terminal.h"
#include "grader/check.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

using debugger::Debuggee;

std::unique_ptr<Debuggee> openDebuggee(const Installation& installation, const Options& options) {
    if (options.lesson.empty() && options.file.empty()) {
        throw std::runtime_error(installation.isInstalled
                                     ? "Name the program's files: warpwise debug my.cu"
                                     : "Name an exercise or a file: make debug-08, or make debug FILE=my.cu");
    }
    Settings settings = settingsFrom(options);
    if (settings.backend == Backend::gpu)
        throw std::runtime_error("The debugger is the simulator's. On a GPU, use cuda-gdb.");
    settings.backend = Backend::sim;
    if (options.lesson.empty())
        return std::make_unique<Debuggee>(installation, sourceFilesOf(installation, options), settings);
    if (!settings.nvccFlags.empty() || !settings.arguments.empty() || settings.gpus != 1)
        throw std::runtime_error("NVCCFLAGS=, ARGS= and GPUS= go with make debug FILE=, and not with an exercise.");

    const Unit unit = findUnit(installation.course(), options.lesson);
    refuseLab(unit, "debug");
    Exercise exercise = loadExercise(unit.exerciseFolder());
    const fs::path file = options.file.empty() ? exercise.file : sourceFileOf(installation, options.file);
    if (!settings.seed) settings.seed = lastFailingSeed(installation, file);
    Report check = checkExercise(installation, unit, file, settings);
    if (!check.error.empty()) throw std::runtime_error(check.error);
    return std::make_unique<Debuggee>(installation, std::vector{file}, settings, std::move(exercise), std::move(check));
}

} // namespace

int debugCommand(const Installation& installation, const Options& options) {
    const fs::path engine = installation.build / "bin/warpwise-debug-engine";
    try {
        if (options.adapter.empty() || options.adapter == "0")
            debugger::debugInTerminal(openDebuggee(installation, options), engine, installation);
        else
            debugger::serveEditor(
                installation, [&](const Options& chosen) { return openDebuggee(installation, chosen); }, engine);
    } catch (const debugger::NotBuilt& failure) {
        Screen().write(Stream::err, renderRun(failure.report, Style::of(STDERR_FILENO)));
        return exitStatusOf(failure.report.verdict());
    }
    return 0;
}

} // namespace warpwise
