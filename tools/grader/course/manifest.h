// lesson.toml and exercise.toml, as values. docs/authoring.md describes each key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "grader/course/expected_output.h"
#include "grader/course/lab.h"
#include "grader/course/signature.h"

namespace warpwise {

/// One way to build a lesson's program, and what then happens.
struct Variant {
    std::string name; ///< Empty for the program as it stands.
    std::vector<std::string> flags;
    std::vector<std::string> shows;
    int exitCode = 0;
    bool runsOnGpu = true;
    std::optional<ExpectedOutput> output;
};

struct Lesson {
    std::string title;
    fs::path program;
    bool usesManagedMemory = false;
    int computeCapability = 0;     ///< The least that it and its exercise need, as 80 for 8.0.
    std::vector<Variant> variants; ///< The program as it stands comes first.
};

struct Requirement {
    std::string that;
    std::string count;
    std::string kernel;
    std::optional<long long> atLeast;
    std::optional<long long> atMost;
    std::string advice;
};

struct Exercise {
    /// The names of the files that the student edits, with `file` first. Each has its copy beside `skeleton`.
    std::vector<std::string> studentsFiles() const;

    fs::path file;
    fs::path skeleton;
    std::optional<fs::path> trials;
    std::vector<Signature> functions;
    std::optional<ExpectedOutput> output;
    std::vector<long long> linesFromKernel;
    std::vector<Requirement> requirements;
    std::vector<std::string> methodUses; ///< Features of device code, and functions of the runtime.
    bool kernelsDoTheWork = true;        ///< False where the task is the host's, such as a copy.
    std::optional<Lab> lab;              ///< Then it has cases, in place of trials and one output.
};

/// Both throw std::runtime_error, with the manifest's file and line.
Lesson loadLesson(const fs::path& folder);
Exercise loadExercise(const fs::path& folder);

} // namespace warpwise
