// An answer to a lab, built with the instructor's files, and run on one case at a time.
#pragma once

#include "grader/execution.h"

namespace warpwise {

class LabProgram {
public:
    /// The student's other files lie beside `file`. For one that does not, the skeleton's is taken. The given files are
    /// always the exercise's own.
    LabProgram(const Installation& installation, const Exercise& exercise, const fs::path& file,
               const Settings& settings);

    const Build& build(Target target = Target::findings) { return compiler_.build(target); }

    /// Without the findings that the lab allows. The others name the case.
    Execution run(const LabCase& one, Target target = Target::findings,
                  Instrumentation instrumentation = Instrumentation::none);

    /// None of that can be a result of theirs. Empty if no kernel runs.
    std::string printedBeforeKernels(const LabCase& one);

    /// Where the latest run left its files.
    fs::path workFolder() const { return workFolderOf(submission_); }

private:
    Job jobFor(const LabCase& one, Target target, Instrumentation instrumentation);

    const Lab& lab_;
    Settings settings_;
    Submission submission_;
    Compiler compiler_;
};

} // namespace warpwise
