#include "grader/credit.h"

namespace warpwise {
namespace {

struct Wording {
    const char* name;
    const char* meaning;
};

const std::map<Criterion, Wording> criterionWordings = {
    {Criterion::method, {"method", "uses the lesson's method"}},
    {Criterion::correct, {"correct", "is correct"}},
    {Criterion::tidy, {"tidy", "is tidy: no leak, and no stray or reworded output"}},
    {Criterion::compiles, {"compiles", "compiles"}},
    {Criterion::output, {"output", "prints the expected output, computed as the exercise asks"}},
    {Criterion::trials, {"trials", "passes the trials"}},
    {Criterion::clean, {"clean", "runs without a mistake (counts once the results are right)"}},
    {Criterion::requirements, {"requirements", "meets the requirements (counts once the results are right)"}},
};

} // namespace

Earned Earned::everything() {
    Earned earned;
    for (const auto& [criterion, wording] : criterionWordings) earned.criteria.insert(criterion);
    return earned;
}

std::string nameOf(Criterion criterion) {
    return criterionWordings.at(criterion).name;
}

std::string meaningOf(Criterion criterion) {
    return criterionWordings.at(criterion).meaning;
}

} // namespace warpwise
