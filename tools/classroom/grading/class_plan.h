// The first third of `make grade`: reads and checks everything, and works out which answers need grading.
#pragma once

#include "base/scratch.h"
#include "classroom/assignment/overrides.h"
#include "classroom/grading/out_folder.h"
#include "classroom/grading/records.h"
#include "classroom/people/class_list.h"
#include "classroom/variants/draws.h"

namespace warpwise {

/// What the instructor asked for. An empty path was not given.
struct ClassRequest {
    std::string name;
    fs::path submissions;
    fs::path out;
    fs::path roster{};
    fs::path gradebook{};
    std::string column{};
    fs::path times{};
    std::vector<Level> levels{}; ///< The confinement that will do.
    std::optional<unsigned> jobs{};
    std::optional<double> seconds{};
};

/// One answer to grade. Students who sent the same bytes share one.
struct Task {
    std::string key; ///< A checksum of everything that the verdict depends on.
    const AssignedExercise* exercise;
    fs::path file;
};

/// One of `count` parts of the work, for one of several machines.
struct Share {
    std::size_t index = 0;
    std::size_t count = 1;
};

class ClassPlan {
public:
    /// Throws std::runtime_error for any mistake in the request, before it makes the folder OUT. It takes no lock.
    ClassPlan(const Installation& installation, ClassRequest request);

    /// The share's tasks that have no verdict yet. A task's share does not depend on what is done already.
    std::vector<Task> toDo(Share share = {}) const;

    const std::string& keyOf(const Answer& answer) const { return keys_.at(answer.file); }
    /// As this handin's sender has it. Null, and `whyNot` says why, if it is not known which variant that is.
    const AssignedExercise* exerciseOf(const Handin& handin, const AssignedExercise& exercise,
                                       std::string* whyNot = nullptr) const;
    fs::path recordFile(const std::string& key) const { return out.state() / "records" / (key + ".json"); }

    /// Nothing if there is none, or if it was made under weaker confinement than the request allows.
    std::optional<Record> recordFor(const std::string& key) const;

    /// The files and folders that no submission may see.
    std::vector<fs::path> secrets() const;

    const Installation& installation;
    const ClassRequest request;
    const Assignment assignment;
    const OutFolder out;
    const std::vector<Override> overrides;
    const Draws draws;
    ClassLists lists;
    Intake intake;
    ClassList people;
    std::string secret;
    std::vector<Task> tasks; ///< In the order of their keys.

private:
    void findVariants();
    void listTasks();

    Scratch staging_;
    std::map<fs::path, std::string> keys_;
    std::map<const Handin*, std::vector<const Draw*>> drawsOf_; ///< Of all whose work it is.
    std::map<fs::path, AssignedExercise> variants_;             ///< By the exercise's folder.
};

} // namespace warpwise
