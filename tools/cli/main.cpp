// The one program behind the make targets. Make hands its variables over as WARPWISE_OPT_FILE and so on.
#include <array>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/program.h"

namespace {

using namespace warpwise;

struct Option {
    const char* flag;
    const char* variable;
    std::string Options::*value;
    const char* help;
};

constexpr std::array<Option, 10> optionTable{{
    {"--file", "WARPWISE_OPT_FILE", &Options::file, "The .cu file to run or grade"},
    {"--args", "WARPWISE_OPT_ARGS", &Options::arguments, "The program's arguments"},
    {"--nvccflags", "WARPWISE_OPT_NVCCFLAGS", &Options::nvccFlags, "More flags for nvcc"},
    {"--cost", "WARPWISE_OPT_COST", &Options::cost, "1 counts costs"},
    {"--backend", "WARPWISE_OPT_BACKEND", &Options::backend, "sim or gpu"},
    {"--gpu", "WARPWISE_OPT_GPU", &Options::gpu, "The GPU to simulate"},
    {"--json", "WARPWISE_OPT_JSON", &Options::json, "Where to write the report"},
    {"--seed", "WARPWISE_OPT_SEED", &Options::seed, "Repeats a check's random inputs"},
    {"--timeout", "WARPWISE_OPT_TIMEOUT", &Options::timeout, "The time limit, in seconds"},
    {"--out", "WARPWISE_OPT_OUT", &Options::out, "Where to write the page"},
}};

struct Subcommand {
    const char* name;
    int (*perform)(const Installation&, const Options&);
    bool takesOptions;
    const char* help;
};

constexpr std::array<Subcommand, 12> subcommands{{
    {"status", statusCommand, false, "Say where you are, and what to type next"},
    {"run", runCommand, true, "Build and run a lesson's program, or any file"},
    {"check", checkCommand, true, "Grade one exercise, or all"},
    {"see", seeCommand, true, "Write a page that shows what a program did"},
    {"next", nextCommand, false, "Name the first unsolved exercise"},
    {"progress", progressCommand, false, "List the exercises, and how each stands"},
    {"watch", watchCommand, true, "Grade each time a file is saved"},
    {"hint", hintCommand, true, "Give the next hint"},
    {"quiz", quizCommand, true, "Ask a lesson's self-test questions"},
    {"solution", solutionCommand, true, "Show and explain the answer"},
    {"reset", resetCommand, true, "Bring the skeleton back, and keep a copy of your file"},
    {"doctor", doctorCommand, false, "Say what was found on this machine"},
}};

int dispatch(int argc, char** argv) {
    CLI::App app("Warpwise, a CUDA course that needs no GPU");
    app.require_subcommand(0, 1);
    Options options;
    for (const Subcommand& subcommand : subcommands) {
        CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.help);
        if (!subcommand.takesOptions) continue;
        parser->add_option("lesson", options.lesson, "A lesson's number");
        for (const Option& option : optionTable) {
            parser->add_option(option.flag, options.*option.value, option.help)->envname(option.variable);
        }
    }
    CLI11_PARSE(app, argc, argv);

    for (const Subcommand& subcommand : subcommands) {
        if (app.got_subcommand(subcommand.name)) return subcommand.perform(findInstallation(), options);
    }
    return statusCommand(findInstallation(), options);
}

} // namespace

int main(int argc, char** argv) {
    return runProgram([&] { return dispatch(argc, argv); });
}
