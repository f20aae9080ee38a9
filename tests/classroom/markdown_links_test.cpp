#include "classroom/bundle/markdown_links.h"

#include <catch2/catch_test_macros.hpp>

#include "base/text.h"

namespace warpwise {
namespace {

std::string targetsIn(const std::string& page) {
    return join(localLinksIn(page), "|");
}

std::string withoutLinksToGone(const std::string& page) {
    return withLinksRemoved(page, [](const std::string& path, const std::string& lineStart) {
        if (path != "gone") return LinkFate::stays;
        return lineStart.starts_with("Drop") ? LinkFate::takesItsLine : LinkFate::keepsItsWords;
    });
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

TEST_CASE("A link is removed, and the other blocks stay as they were written", "[bundle]") {
    const std::string others = "\n\nTitle\n=====\n<!-- a\nb -->\n* _a_ [b](b.cu)\n\n```\n[c](gone)\n```\n\n[d]: gone\n";
    CHECK(withoutLinksToGone("See [`a`\n  b](gone#c), [d] and [e](e.cu)." + others) ==
          "See `a`\nb, d and [e](e.cu)." + others);
    CHECK(withoutLinksToGone("One.\nDrop **[a](gone)** and [b](gone).\nTwo." + others) == "One.\nTwo." + others);
    CHECK(withoutLinksToGone("1. [![a](a.png)](gone)\n\nText.\n") == "1.  ![a](a.png)\n\nText.\n");
    CHECK(withoutLinksToGone("[A](gone):\n| a |\n|---|\n| `b\\|c` |\n\nText.\n") ==
          "A:\n\n| a |\n| --- |\n| `b\\|c` |\n\nText.\n");
    CHECK(withoutLinksToGone("A[^1]\n\n[^1]: See [b](gone).\n\nText.\n") == "A[^1]\n\n[^1]:\n    See b.\n\nText.\n");
    CHECK(withoutLinksToGone("[a](a.cu)\r\n") == "[a](a.cu)\r\n");
}

} // namespace
} // namespace warpwise
