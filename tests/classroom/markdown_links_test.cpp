#include "classroom/bundle/markdown_links.h"

#include <catch2/catch_test_macros.hpp>

#include "base/text.h"

namespace warpwise {
namespace {

std::string targetsIn(const std::string& page) {
    std::vector<std::string> targets;
    for (const MarkdownLink& link : localLinksIn(page)) targets.push_back(link.target);
    return join(targets, "|");
}

TEST_CASE("Each of Markdown's ways to link is followed", "[bundle]") {
    CHECK(targetsIn("[`a`](a.cu#L3) ![b\nc](b.svg \"title\") [d](<d e.cu>) [f](f%20(1).cu)") ==
          "a.cu|b.svg|d e.cu|f (1).cu");
    CHECK(targetsIn("[![small](s.png)](big.png)") == "big.png|s.png");
    CHECK(targetsIn("[a][One], [two][] and [three]\r\n\r\n[one]: 1.cu\r\n[two]: <2.cu> 'title'\r\n[three]: 3.cu") ==
          "1.cu|2.cu|3.cu");
    CHECK(targetsIn("If a < b: <img width=9 src=\"a b.png\"> <a href='c.cu'>c</a>") == "a b.png|c.cu");
    CHECK(targetsIn("1. An item\n\n    goes [on](a.cu).\n") == "a.cu");
    CHECK(targetsIn("A lone ` is no code.\n\n[a](a.cu) `b`") == "a.cu");
}

TEST_CASE("What only looks like a link is none", "[bundle]") {
    for (const char* page :
         {"See a.cu (a.cu) [a.cu].", "`[a](a.cu)`", "`` ` [a](a.cu) ``", "```\n[a](a.cu)\n```",
          "~~~~\n~~~\n[a](a.cu)\n~~~~", "> ```\n> [a](a.cu)\n> ```", "Code:\n\n    [a](a.cu)\n",
          "<!--\n\n[a](a.cu) <img src=a.png>\n-->", "\\[a](a.cu)", "[unused]: a.cu", "[//]: # (a.cu)",
          "[a](a.cu is private)", "[a](https://example.invalid/a.cu) [b](#b)", "[a](a.cu", "[<"}) {
        CAPTURE(page);
        CHECK(targetsIn(page).empty());
    }
}

} // namespace
} // namespace warpwise
