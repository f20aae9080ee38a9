// Every Markdown page of the repository: its quotations of files are faithful, and its links lead somewhere.
#include <catch2/catch_test_macros.hpp>

#include "course/documents.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;

TEST_CASE("The README and the docs quote faithfully, and their links resolve") {
    // The pages of a lesson belong to that lesson's own test.
    std::vector<fs::path> pages = pagesUnder(installation().root / "docs");
    for (const char* folder : {".", "lessons", "exercises", "solutions"}) {
        for (const fs::path& page : filesIn(installation().root / folder, ".md")) pages.push_back(page);
    }
    REQUIRE_FALSE(pages.empty());
    for (const fs::path& page : pages) checkPage(page);
}
