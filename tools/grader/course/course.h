// The course, as its folders lay it out.
#pragma once

#include <string>
#include <vector>

#include "grader/course/manifest.h"

namespace warpwise {

/// A lesson with its exercise and solution: three folders of the same name.
struct Unit {
    std::string number() const { return name.substr(0, name.find('-')); }
    std::string label() const { return number() + " " + name.substr(name.find('-') + 1); }
    fs::path lessonFolder() const { return root / "lessons" / name; }
    fs::path exerciseFolder() const { return root / "exercises" / name; }
    fs::path solutionFolder() const { return root / "solutions" / name; }
    /// Trials that count in the marks. They lie with the solution, which nothing hands out.
    fs::path hiddenFolder() const { return solutionFolder() / "hidden"; }
    bool hasHiddenTrials() const;

    /// Takes "8", "08" or "08-vector-add".
    bool isCalled(const std::string& wanted) const;

    /// What follows `make check-`: the number, or the whole name where the number means another unit.
    std::string shortName() const;

    /// False for an exercise that comes without a lesson.
    bool usesManagedMemory() const;

    fs::path root;
    std::string name; ///< "08-vector-add"
};

std::vector<Unit> unitsOf(const fs::path& root);

/// Whether this lesson of ours lets an instructor's own exercise have its number too. That number then means the
/// instructor's, which may be older than the lesson.
bool yieldsItsNumber(std::string_view name);

/// Throws std::runtime_error, with the lessons that exist.
Unit findUnit(const fs::path& root, const std::string& wanted);

/// Throws std::runtime_error for a lab, and says how to give its files to this command, such as "see".
void refuseLab(const Unit& unit, const std::string& command);

struct Todo {
    int line;
    std::string text;
};

std::vector<Todo> todosIn(std::string_view source);

/// Whether the source is still the skeleton, whatever an editor did to its encoding, line ends and margins.
bool isUntouched(const Exercise& exercise, std::string_view source);
/// The same of all the student's files, of which `file` is the first. One that is missing beside it has not been
/// changed.
bool isAllUntouched(const Exercise& exercise, const fs::path& file);
bool isUntouched(const Exercise& exercise);

} // namespace warpwise
