// The lessons' ladders, on the simulator at their small sizes. bench/gpu/run.sh times them on a GPU.
#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "grader/run.h"
#include "support/register.h"
#include "support/workbench.h"

namespace warpwise::testing {
namespace {

Report simulated(const fs::path& program) {
    return runFile(installation(), program, {.backend = Backend::sim});
}

void checkLadder(const fs::path& ladder) {
    const Report report = simulated(ladder);
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::pass);
    CHECK(report.findings.empty());
    const auto isRight = [](const std::string& line) { return contains(line, " right "); };
    CHECK(std::ranges::count_if(linesOf(report.out), isRight) >= 2);
    INFO("A simulated time must not look like a GPU's.");
    CHECK_FALSE(contains(report.out, " ms "));
}

[[maybe_unused]] const bool registered = [] {
    for (const Unit& unit : unitsOf(installation().course())) {
        for (const fs::path& folder : {unit.lessonFolder(), unit.solutionFolder() / "ladder"}) {
            const fs::path ladder = folder / "ladder.cu";
            if (!fs::exists(ladder)) continue;
            addTest(unit.name + ": every rung of " + ladder.lexically_relative(unit.root).string() + " is right",
                    "[" + unit.number() + "][ladder]", [=] { checkLadder(ladder); });
        }
    }
    return true;
}();

TEST_CASE("A rung that skips an element fails, even after a right one and with any tolerance", "[ladder]") {
    const Folder folder;
    const Report report = simulated(folder.write("ladder.cu", R"(
#include "ladder.h"
__global__ void ones(float *out) { out[threadIdx.x] = 1; }
int main() {
    Ladder<float> ladder({1, 1, 1}, bytesMoved(12), absoluteError(INFINITY));
    ladder.rung("whole", [](float *d_out) { ones<<<1, 3>>>(d_out); });
    ladder.rung("short", [](float *d_out) { ones<<<1, 2>>>(d_out); });
})"));
    INFO(describe(report));
    CHECK(report.exitCode == 1);
    const std::vector<std::string> lines = linesOf(report.out);
    REQUIRE(lines.size() == 2);
    CHECK(contains(lines[0], " right "));
    CHECK(contains(lines[1], "WRONG: element 2 is "));
}

} // namespace
} // namespace warpwise::testing
