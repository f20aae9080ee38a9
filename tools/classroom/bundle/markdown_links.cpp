#include "classroom/bundle/markdown_links.h"

#include <charconv>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/markdown.h"
#include "base/text.h"

namespace warpwise {
namespace {

/// Empty for an address on the web, and for a place on the same page.
std::string pathOf(const std::string& destination) {
    const std::string address = destination.substr(0, destination.find_first_of("#?"));
    if (contains(address, ":") || address.starts_with('/')) return "";
    std::string path;
    for (std::size_t at = 0; at < address.size(); ++at) {
        const char* digits = &address[at] + 1;
        unsigned char byte = 0;
        if (address[at] == '%' && at + 2 < address.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            path += static_cast<char>(byte);
            at += 2;
        } else {
            path += address[at];
        }
    }
    return path;
}

bool isLineBreak(cmark_node* node) {
    return cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK || cmark_node_get_type(node) == CMARK_NODE_LINEBREAK;
}

/// The first of the inline nodes on the line that holds this one.
cmark_node* startOfLine(cmark_node* node) {
    while ((cmark_node_get_type(cmark_node_parent(node)) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_INLINE) {
        node = cmark_node_parent(node);
    }
    while (cmark_node_previous(node) != nullptr && !isLineBreak(cmark_node_previous(node))) {
        node = cmark_node_previous(node);
    }
    return node;
}

void removeLine(cmark_node* node) {
    for (bool isLast = false; node != nullptr && !isLast;) {
        isLast = isLineBreak(node);
        cmark_node_free(std::exchange(node, cmark_node_next(node)));
    }
}

/// Whether there was one to remove.
bool removeFirstLink(cmark_node* block, const LinkJudge& fateOf) {
    for (cmark_node* link : nodesUnder(block)) {
        const char* address = cmark_node_get_url(link);
        if (address == nullptr || pathOf(address).empty()) continue;
        const LinkFate fate = fateOf(pathOf(address), literalOf(startOfLine(link)));
        if (fate == LinkFate::stays) continue;
        if (fate == LinkFate::takesItsLine) {
            removeLine(startOfLine(link));
        } else {
            for (cmark_node* words : childrenOf(link)) cmark_node_insert_before(link, words);
            cmark_node_free(link);
        }
        return true;
    }
    return false;
}

std::string asMarkdown(cmark_node* block) {
    const std::unique_ptr<char, void (*)(void*)> text(cmark_render_commonmark(block, CMARK_OPT_DEFAULT, 0), std::free);
    return trimEnd(text.get()) + "\n";
}

} // namespace

std::vector<std::string> localLinksIn(const std::string& page) {
    const Markdown markdown(page);
    std::vector<std::string> paths;
    for (cmark_node* node : nodesUnder(markdown.root())) {
        for (const std::string& address : addressesOf(node)) paths.push_back(pathOf(address));
    }
    std::erase(paths, "");
    return paths;
}

// The parser's columns are not exact, so a link cannot simply be cut out of the page's text.
std::string withLinksRemoved(const std::string& page, const LinkJudge& fateOf) {
    const Markdown markdown(page);
    std::string edited;
    int removedInPage = 0;
    for (const MarkdownBlock& block : markdown.blocks()) {
        int removed = 0;
        std::vector<std::string> rewritten;
        for (cmark_node* node : block.nodes) {
            while (removeFirstLink(node, fateOf)) ++removed;
            rewritten.push_back(asMarkdown(node));
        }
        edited += (removed > 0 ? join(rewritten, "\n") : block.source) + block.gap;
        removedInPage += removed;
    }
    return removedInPage > 0 ? edited : page;
}

} // namespace warpwise
