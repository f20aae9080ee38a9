// The commands behind the make targets. Each returns the process's exit status.
#pragma once

#include <optional>
#include <string>

#include "grader/installation.h"
#include "grader/settings.h"

namespace warpwise {

/// The command line and make's variables, as typed. They are checked late, so that a mistake still gets a report.
struct Options {
    std::string lesson;
    std::string file;
    std::string arguments;
    std::string nvccFlags;
    std::string cost;
    std::string backend;
    std::string gpu;
    std::string json;
    std::string seed;
    std::string timeout;
    std::string out;
};

/// Throws std::runtime_error for a value that makes no sense.
Settings settingsFrom(const Options& options);

int runCommand(const Installation& installation, const Options& options);
int checkCommand(const Installation& installation, const Options& options);
int seeCommand(const Installation& installation, const Options& options);
int statusCommand(const Installation& installation, const Options& options);
int nextCommand(const Installation& installation, const Options& options);
int progressCommand(const Installation& installation, const Options& options);
int watchCommand(const Installation& installation, const Options& options);
int hintCommand(const Installation& installation, const Options& options);
int quizCommand(const Installation& installation, const Options& options);
int solutionCommand(const Installation& installation, const Options& options);
int resetCommand(const Installation& installation, const Options& options);
int doctorCommand(const Installation& installation, const Options& options);

} // namespace warpwise
