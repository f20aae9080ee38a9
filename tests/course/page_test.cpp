// The self-check is only as good as its reading of a page.
#include "course/page.h"

#include <catch2/catch_test_macros.hpp>

using namespace warpwise;
using namespace warpwise::testing;

TEST_CASE("A page's markers, links and headings are found outside code only") {
    const Page page("# The `CHECK` macro, again\n"
                    "See [this](a.md#b), [that](https://example.org) and `a[i](x)`.\n"
                    "<!-- quote: add.cu -->\n"
                    "```cuda\n"
                    "f[0](y);\n"
                    "```\n"
                    "<!-- output -->\n"
                    "No block follows.\n"
                    "```\n"
                    "unmarked\n"
                    "```\n");
    CHECK(page.anchors == std::vector<std::string>{"the-check-macro-again"});
    REQUIRE(page.links.size() == 1);
    CHECK(page.links[0].target == "a.md#b");
    REQUIRE(page.quotations.size() == 2);
    CHECK(page.quotations[0].subject == "add.cu");
    CHECK(page.quotations[0].lines == std::vector<std::string>{"f[0](y);"});
    CHECK(page.quotations[1].lines.empty());
}

TEST_CASE("A quotation may skip lines only where it says so") {
    const std::string original = "a\n    b\nc\nd\n";
    CHECK_FALSE(misquotedLine({"b", "  c"}, original));
    CHECK_FALSE(misquotedLine({"a", "// ...", "d"}, original));
    CHECK(misquotedLine({"a", "d"}, original) == "d");
    CHECK(misquotedLine({"d", "...", "a"}, original) == "a");
}

TEST_CASE("Quoted output has real values where the expected output has fields") {
    const ExpectedOutput expected("took {{number}} ms\n{{any order}}\nx\ny\n{{end}}\n", std::nullopt);
    CHECK_FALSE(misquotedLine({"took 1.5 ms", "y", "x"}, expected));
    CHECK(misquotedLine({"took ages"}, expected) == "took ages");
}

TEST_CASE("Each row of a table of costs gives the totals of one launch") {
    std::vector<Launch> launches(2);
    launches[0].cost = {{"barriers", 1024}, {"global_atomics", 0}};
    launches[1].cost = {{"barriers", 8}, {"global_atomics", 5}};
    const auto miscounted = [&](const std::string& columns, const std::string& row) {
        const Page page("<!-- costs: " + columns + " -->\n| Kernel | A | B | Time |\n|---|---|---|---|\n" + row + "\n");
        return miscountedRow(page.quotations.at(0), launches).has_value();
    };
    CHECK_FALSE(miscounted("barriers global_atomics", "| one | **1,024** | 0 | 2 ms |"));
    CHECK_FALSE(miscounted("barriers global_atomics", "| a copy | | | 1 ms |"));
    CHECK(miscounted("barriers global_atomics", "| mixed | 1,024 | 5 | 2 ms |"));
    CHECK(miscounted("barriers global_atomics", "| short | 9 |"));
    CHECK(miscounted("barriers global_atomics barriers barriers", "| too few columns | 8 | 5 | 8 |"));
    CHECK(miscounted("barriers atomics", "| misnamed | 8 | 5 | 2 ms |"));
}
