// After a pass: what the answer used of its budgets, and how near it comes to the solution.
#pragma once

#include "grader/terminal.h"

namespace warpwise {

/// The worst of its costs. Nothing unless it passed an exercise whose trials name a par.
std::optional<double> costOverPar(const Report& report);

Tier tierFor(double costOverPar);
std::optional<Tier> tierOf(const Report& report);
std::string nameOf(Tier tier);

/// Empty unless it passed an exercise that counts costs.
std::string renderUsages(const Report& report, const Style& style);

} // namespace warpwise
