// Holds what a lab's program printed and wrote against what a case expects.
#pragma once

#include "grader/lab_program.h"

namespace warpwise {

struct Comparison {
    std::optional<Finding> difference;
    bool hasValues = true; ///< Whatever the output looks like.
};

/// `work` is the folder that it ran in. Throws std::runtime_error for a mistake in the expected output.
Comparison compareResults(const LabCase& one, const Lab& lab, const std::string& printed, const fs::path& work);

/// Whether results that were right go wrong when the simulator alters all that the kernels store.
bool resultsNeedKernels(LabProgram& program, const LabCase& one, const Lab& lab);

/// The same, but a kernel that does no more than cudaMemcpy is left alone.
bool resultsNeedMoreThanCopies(LabProgram& program, const LabCase& one, const Lab& lab);

} // namespace warpwise
