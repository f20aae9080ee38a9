// What an answer earns credit for, and what each part is worth. docs/marks.md states the rules.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "grader/evidence.h"

namespace warpwise {

enum class Criterion { method, correct, tidy, compiles, output, trials, clean, requirements };

/// Each criterion's share of the points, in percent. They sum to 100, and all belong to one of the two schemes below.
using Credit = std::map<Criterion, double>;

inline constexpr std::array byLearning = {Criterion::method, Criterion::correct, Criterion::tidy};

/// The steps that `make check` lists.
inline constexpr std::array bySteps = {Criterion::compiles, Criterion::output, Criterion::trials, Criterion::clean,
                                       Criterion::requirements};

inline Credit defaultCredit() {
    return {{Criterion::method, 60}, {Criterion::correct, 30}, {Criterion::tidy, 10}};
}

/// What one answer earned under both schemes. It holds no points.
struct Earned {
    static Earned everything();

    std::set<Criterion> criteria;
    std::map<Criterion, std::string> reasons{}; ///< For the student: why a criterion was lost, or kept despite a fault.
    std::optional<Tally> cases{};               ///< Of a lab, where they stand in for all the criteria but `tidy`.
    Tally hidden{};
    std::optional<double> costOverPar{}; ///< Of a pass, in an exercise that has tiers.
};

struct Assessment;

/// Nothing for the verdict `error`. An answer must do more than the exercise's `skeleton` does.
Earned earnedBy(const Assessment& answer, const Assessment& skeleton);

/// From 0 to 100.
double percentFor(const Credit& credit, const Earned& earned);

/// Its key in an assignment's file.
std::string nameOf(Criterion criterion);

/// "uses the lesson's method"
std::string meaningOf(Criterion criterion);

} // namespace warpwise
