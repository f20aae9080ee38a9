// What is kept of a graded answer. It holds no points, so that a change of points needs no grading.
#pragma once

#include <optional>
#include <string>

#include "grader/course/course.h"
#include "grader/credit.h"
#include "grader/report.h"

namespace warpwise {

/// The first thing that is wrong with an answer. Its title is empty if nothing is.
struct Mistake {
    std::string title;
    std::string message{};
    std::string advice{};
};

/// A finding, for the instructor's view of the source.
struct Annotation {
    Mistake mistake;
    std::string trial;
    bool isHidden = false;
    std::vector<std::pair<std::string, int>> lines{};
};

struct Record {
    bool isGraded() const { return error.empty(); }

    Level confinement = Level::none;
    std::string error; ///< Why there is no verdict. Such an answer is tried again by the next run.
    Earned earned;
    Mistake mistake;
    std::string findings; ///< For the student.
    std::vector<Annotation> annotations{};
    std::string solvedRival{}; ///< As rivalName() gives it.
};

struct Graded;

/// Its id if it is a variant, and "public" for the exercise as it stands.
std::string rivalName(const Unit& unit);

Record recordOf(const Graded& graded);

/// The file appears whole or not at all.
void writeRecord(const fs::path& file, const Record& record);

/// Nothing if the file is missing or damaged.
std::optional<Record> readRecord(const fs::path& file);

} // namespace warpwise
