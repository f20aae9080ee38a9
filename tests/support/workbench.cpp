#include "support/workbench.h"

#include <cerrno>
#include <cstdlib>
#include <stdexcept>

#include "grader/terminal.h"

namespace warpwise::testing {
namespace {

fs::path pathFrom(const char* variable) {
    const char* value = std::getenv(variable);
    if (value == nullptr)
        throw std::runtime_error(std::string(variable) + " is not set: run the tests with make test.");
    return value;
}

} // namespace

const Installation& installation() {
    static const Installation found = [] {
        Installation checkout = Installation::at(pathFrom("WARPWISE_ROOT"), pathFrom("WARPWISE_BUILD"));
        // One cache is too small for every suite's programs, and would drop each shortly before its next use.
        checkout.cache /= fs::path("tests") / program_invocation_short_name;
        checkout.cacheBytes *= 3;
        return checkout;
    }();
    return found;
}

fs::path Folder::write(const fs::path& name, std::string_view text) const {
    fs::path file = path() / name;
    fs::create_directories(file.parent_path());
    writeFile(file, text);
    return file;
}

fs::path Folder::writeScript(const fs::path& name, const std::string& commands) const {
    fs::path script = write(name, "#!/bin/sh\n" + commands + "\n");
    fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
    return script;
}

Command warpwiseCommand(const std::vector<std::string>& arguments, const Variables& variables) {
    static const Scratch progress; // Whoever runs the tests may also be taking the course.
    Command command{.arguments = {installation().build / "bin/warpwise"},
                    .environment = {{"WARPWISE_ROOT", installation().root},
                                    {"WARPWISE_PROGRESS", progress.path()},
                                    {"WARPWISE_OPT_BACKEND", "sim"}},
                    .folder = installation().root,
                    .limits = {.seconds = 600, .outputBytes = 64 * mebibyte}};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    for (const auto& [name, value] : variables) command.environment["WARPWISE_OPT_" + name] = value;
    return command;
}

std::string edited(const std::string& text, std::string_view from, std::string_view to) {
    if (!contains(text, from)) throw std::logic_error("The text to edit has no: " + std::string(from));
    return replaceAll(text, from, to);
}

std::string firstError(const Report& report) {
    return report.hasErrors() ? nameOf(report.findings[0].kind) : "";
}

std::string describe(const Report& report) {
    Report inFull = report;
    inFull.isUntouched = false;
    return renderCheck(inFull, {}) + "\nverdict: " + nameOf(report.verdict()) +
           ", seed: " + (report.seed ? std::to_string(*report.seed) : "none") +
           ", exit code: " + (report.exitCode ? std::to_string(*report.exitCode) : "none") + "\nstandard output:\n" +
           report.out.substr(0, 2000) + "\nstandard error:\n" + report.err.substr(0, 2000);
}

} // namespace warpwise::testing
