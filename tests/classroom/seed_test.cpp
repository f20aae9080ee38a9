#include "classroom/assignment/seed.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "classroom/assignment/assignment_text.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

Assignment writtenByHand(const Folder& folder) {
    const auto file = folder.write("week3/assignment.toml", "format = 1\n[[exercises]]\nexercise = \"08\"\n");
    return loadAssignment(installation(), file);
}

} // namespace

TEST_CASE("The seed is random, private and kept", "[seed]") {
    const Folder folder;
    const Folder other;
    const Assignment assignment = writtenByHand(folder);
    const std::string seed = privateSeedOf(assignment);
    makeSeed(assignment);
    CHECK(seed == privateSeedOf(assignment));
    CHECK(seed != privateSeedOf(writtenByHand(other)));
    CHECK(fs::status(assignment.folder / "seed").permissions() == (fs::perms::owner_read | fs::perms::owner_write));

    folder.write("week3/seed", "\n");
    CHECK_THROWS_WITH(privateSeedOf(assignment), ContainsSubstring("is empty"));
    makeSeed(assignment);
    CHECK(privateSeedOf(assignment).size() == seed.size());
}

TEST_CASE("A seed that was lost is not made anew", "[seed]") {
    const Folder folder;
    const Assignment assignment = writtenByHand(folder);
    bool wasGraded = false;
    SECTION("after grading") {
        wasGraded = true;
    }
    SECTION("after packing") {
        folder.write("week3/week3.zip", "");
    }
    SECTION("in a clone, which has only the assignment's file") {
        folder.write("week3/assignment.toml", instructorsFileOf(installation(), assignment));
    }
    CHECK_THROWS_WITH(privateSeedOf(assignment, wasGraded), ContainsSubstring("make assign NAME=week3 SEED=new"));
    CHECK_FALSE(fs::exists(assignment.folder / "seed"));
}
