// The last third of `make grade`: writes the files that docs/marks.md lists. The same marks give the same bytes.
#pragma once

#include "classroom/results/class_marks.h"

namespace warpwise {

struct Results {
    ClassMarks marks;
    std::vector<std::string> changes; ///< A line for each student whose marks differ from the last run's.
    bool isFirstRun = true;
    std::vector<fs::path> keptCopies; ///< Of results that a person had edited.
    int gradebookMarks = 0;
};

/// From the records that are there: an answer without one is not graded. The caller holds the folder's lock.
Results writeResults(const ClassPlan& plan);

std::string resultsJson(const Assignment& assignment, const ClassMarks& marks);

} // namespace warpwise
