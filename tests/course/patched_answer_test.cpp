#include "cli/patched_answer.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/workbench.h"

namespace warpwise::testing {
namespace {

TEST_CASE("A patch stands for the solution with its mistake, and one that does not apply is refused") {
    const Folder folder;
    Installation elsewhere = installation();
    elsewhere.build = folder / "build";
    const fs::path solution = folder.write("my course/40-sum/sum.cu", "one\ntwo\nthree\n");
    const fs::path patch =
        folder.write("my course/40-sum/wrong/slip.patch", "// Fails with leak: why.\n--- sum.cu\n+++ /tmp/slip.cu\n"
                                                          "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n");

    CHECK(sourceFileOf(elsewhere, solution) == solution);
    const fs::path source = sourceFileOf(elsewhere, patch);
    CHECK(source == folder / "build/wrong/40-sum/slip.cu");
    CHECK(readFile(source) == "one\n2\nthree\n");
    CHECK(readFile(solution) == "one\ntwo\nthree\n");

    writeFile(solution, "one\nTWO\nthree\n");
    CHECK_THROWS_WITH(sourceFileOf(elsewhere, patch), Catch::Matchers::ContainsSubstring("slip.patch does not apply"));
    CHECK(std::distance(fs::directory_iterator(solution.parent_path()), {}) == 2);
}

} // namespace
} // namespace warpwise::testing
