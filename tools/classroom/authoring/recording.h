// Takes what a lab's cases expect from runs of its reference solution.
#pragma once

#include "grader/course/course.h"
#include "grader/installation.h"

namespace warpwise {

struct Recording {
    int cases = 0;
    std::vector<std::string> notes; ///< What was left open, and why.
    bool referenceLeaks = false;
    bool referenceOnlyCopies = false; ///< In every case that students see, with kernels that give its results.
};

/// Fills in each case that expects nothing yet, hidden ones too. It does nothing for an exercise that is no lab. Throws
/// std::runtime_error if the reference does not build, or does not run to its end. It also marks those of the
/// new cases whose results must come from kernels.
Recording recordNewCases(const Installation& installation, const Unit& unit, bool allAreNew = false);

/// The output of two runs, with a field in place of each time and setting, and of whatever else differs between them.
std::string expectationOf(const std::string& first, const std::string& second, double tolerance,
                          const std::string& beforeKernels = "");

} // namespace warpwise
