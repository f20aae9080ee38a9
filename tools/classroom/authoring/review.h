// `make self-check`: tries an exercise on its own answers, and on small mistakes in its solution.
#pragma once

#include <functional>

#include "grader/course/course.h"
#include "grader/installation.h"

namespace warpwise {

struct Remark {
    /// A fault would give students a wrong verdict. A weakness may.
    enum class Kind { fine, weak, fault, progress };

    Kind kind;
    std::string text;
    std::string detail{}; ///< Lines to show as they are.
};

/// Calls `say` for each remark as soon as it is known.
void reviewUnit(const Installation& installation, const Unit& unit, const std::function<void(const Remark&)>& say);

} // namespace warpwise
