// GitHub's Markdown, parsed by cmark-gfm. Callers read the nodes with that library's own functions.
#pragma once

#include <cmark-gfm.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpwise {

using MarkdownNodes = std::vector<cmark_node*>;

/// One of a page's outermost blocks. Its lines are its source, and then all that comes before the next block.
struct MarkdownBlock {
    MarkdownNodes nodes; ///< One, unless a table directly follows a paragraph.
    std::string source;
    std::string gap; ///< Blank lines, and definitions of links.
};

/// Owns the nodes of a page.
class Markdown {
public:
    explicit Markdown(std::string_view page);

    cmark_node* root() const { return root_.get(); }

    /// Together they are the whole page, with LF line ends. The first has no node: it is what precedes the others.
    std::vector<MarkdownBlock> blocks() const;

private:
    std::string text_;
    std::shared_ptr<cmark_node> root_;
};

MarkdownNodes childrenOf(cmark_node* node);

/// The node and all below it, in the order in which they begin.
MarkdownNodes nodesUnder(cmark_node* node);

bool isTable(cmark_node* node);

/// Of text, code or HTML. Empty for other nodes.
std::string literalOf(cmark_node* node);

/// Without its comments. Empty for a node that is not HTML.
std::string htmlOf(cmark_node* node);

/// Where a link or a picture points, or the tags in a node of HTML.
std::vector<std::string> addressesOf(cmark_node* node);

} // namespace warpwise
