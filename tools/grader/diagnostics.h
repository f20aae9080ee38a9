// Turns what a compiler or a linker said into findings that a beginner can act on.
#pragma once

#include <string>
#include <vector>

#include "base/process.h"
#include "grader/submission.h"

namespace warpwise {

/// At least one finding. Throws if the machine is at fault, not the file.
std::vector<Finding> explainFailure(const Outcome& compiler, const Submission& submission);

/// Those of a successful compiler's warnings that nearly always mean a mistake, at the student's own lines.
std::vector<Finding> explainWarnings(const Outcome& compiler, const Submission& submission);

/// The names that a linker could not find, each once.
std::vector<std::string> undefinedNames(const std::string& linkerOutput);

/// Whether a name is a C function of CUDA or of one of NVIDIA's libraries.
bool isVendorFunction(const std::string& name);

} // namespace warpwise
