// `make check-NN`: grades a file as the answer to an exercise. docs/grading.md describes the steps.
#pragma once

#include "grader/evidence.h"
#include "grader/installation.h"
#include "grader/report.h"
#include "grader/settings.h"

namespace warpwise {

/// Grades the exercise's own file unless another is given.
Report checkExercise(const Installation& installation, const Unit& unit, const std::optional<fs::path>& file,
                     const Settings& settings);

/// What a mark may need besides the checks that a student can run.
struct Scrutiny {
    bool triesHidden = false;
    std::vector<Unit> rivals{}; ///< Other variants of the exercise, which a wrong answer may have been written for.
};

/// Nothing of it but the tally may reach a student.
struct HiddenResults {
    /// If `work` throws, its words may quote the trials. So they stay here, as a finding of the kind `unsupported`.
    static HiddenResults of(const std::function<void(HiddenResults&)>& work);

    void add(double share, const Evidence& ofCase);

    Tally tally;
    Evidence evidence;
};

struct Assessment {
    Report report;
    Evidence evidence;            ///< Complete if the answer compiles and fails.
    std::optional<Tally> cases{}; ///< Of a lab that compiles.
    HiddenResults hidden{};
    std::optional<Unit> solvedRival{};
};

/// The same report on the simulator. After a failure it goes on, to find out what the answer got right.
Assessment assessAnswer(const Installation& installation, const Unit& unit, const fs::path& file, Settings settings,
                        const Scrutiny& scrutiny = {});

} // namespace warpwise
