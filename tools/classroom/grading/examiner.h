// Grades answers so that a mark depends on the answer alone. A failure counts only once the machine has been shown to
// be sound, and quick enough; until then the answer is not graded. docs/marks.md has the rules.
#pragma once

#include <mutex>

#include "classroom/grading/marking.h"
#include "grader/check.h"

namespace warpwise {

class Examiner {
public:
    /// The settings bring the confinement.
    Examiner(const Installation& installation, const Assignment& assignment, std::string secret, Settings settings);

    /// On the simulator, with inputs derived from the secret and the answer: the same answer always gets the same
    /// inputs, and inputs that leaked are of no use to another. `file` is an Answer's. Several threads may call this.
    Graded grade(const AssignedExercise& exercise, const fs::path& file);

private:
    /// What is learnt once about an exercise.
    struct Known {
        std::mutex learning;
        bool controlHasPassed = false;
        std::optional<Assessment> skeleton;
    };

    Known& knownOf(const Unit& unit);
    unsigned seedFor(const Unit& unit, const fs::path& file) const;

    /// Its verdict is `error` if the machine may have caused its failure.
    Assessment assessSoundly(const Unit& unit, const fs::path& file, const Scrutiny& scrutiny = {});

    /// Grades a right program, and returns the seconds that this took. Throws std::runtime_error unless it passes.
    double runControl(const Unit& unit, bool triesHidden);

    Assessment skeletonOf(const Unit& unit);

    const Installation& installation_;
    std::string secret_;
    Settings settings_;
    std::mutex lookingUp_;
    std::map<std::string, Known> known_;
};

} // namespace warpwise
