#include "base/markdown.h"

#include <cmark-gfm-extension_api.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/shell_words.h"
#include "base/source_text.h"
#include "base/text.h"

// The header that declares this includes a config.h, which no package installs beside it.
extern "C" void cmark_gfm_core_extensions_ensure_registered(); // NOLINT(readability-identifier-naming)

namespace warpwise {
namespace {

cmark_node* parseWithTables(const std::string& text) {
    static cmark_syntax_extension* const tables = [] {
        cmark_gfm_core_extensions_ensure_registered();
        return cmark_find_syntax_extension("table");
    }();
    cmark_parser* parser = cmark_parser_new(CMARK_OPT_SOURCEPOS | CMARK_OPT_FOOTNOTES);
    cmark_parser_attach_syntax_extension(parser, tables);
    cmark_parser_feed(parser, text.data(), text.size());
    cmark_node* root = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return root;
}

/// A paragraph that a table interrupts has no place of its own: the table's covers both.
int firstLineOf(cmark_node* block) {
    const int line = cmark_node_get_start_line(block);
    return line > 0 ? line : cmark_node_get_start_line(cmark_node_next(block));
}

/// From the inside of a tag, such as `img src="a b.png"`.
void addAddressesInTag(const std::string& tag, std::vector<std::string>& addresses) {
    if (std::isalpha(static_cast<unsigned char>(tag[0])) == 0) return;
    for (const std::string& attribute : shellWords(tag)) {
        for (const std::string_view name : {"src=", "href=", "srcset="}) {
            if (strncasecmp(attribute.c_str(), name.data(), name.size()) == 0) {
                addresses.push_back(attribute.substr(name.size()));
            }
        }
    }
}

} // namespace

Markdown::Markdown(std::string_view page) : text_(sourceText(page)), root_(parseWithTables(text_), cmark_node_free) {}

std::vector<MarkdownBlock> Markdown::blocks() const {
    const MarkdownNodes nodes = childrenOf(root());
    std::vector<MarkdownBlock> blocks(1);
    int number = 0;
    int lastLine = 0;
    for (const std::string& line : linesOf(text_)) {
        ++number;
        // The nodes are not in the order of their lines, since footnotes come last.
        MarkdownNodes starting;
        for (cmark_node* node : nodes) {
            if (firstLineOf(node) == number) starting.push_back(node);
        }
        if (!starting.empty()) {
            blocks.push_back({starting, "", ""});
            lastLine = std::max(number, cmark_node_get_end_line(starting.back()));
        }
        MarkdownBlock& block = blocks.back();
        block.gap += line + "\n";
        // The parser counts the blank lines after a list as part of it.
        if (number <= lastLine && !trim(line).empty()) block.source += std::exchange(block.gap, "");
    }
    return blocks;
}

MarkdownNodes childrenOf(cmark_node* node) {
    MarkdownNodes children;
    for (cmark_node* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child)) {
        children.push_back(child);
    }
    return children;
}

MarkdownNodes nodesUnder(cmark_node* node) {
    MarkdownNodes nodes;
    cmark_iter* walk = cmark_iter_new(node);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        if (cmark_iter_get_event_type(walk) == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk));
    }
    cmark_iter_free(walk);
    return nodes;
}

bool isTable(cmark_node* node) {
    return std::string_view(cmark_node_get_type_string(node)) == "table";
}

std::string literalOf(cmark_node* node) {
    const char* literal = cmark_node_get_literal(node);
    return literal == nullptr ? "" : literal;
}

std::string htmlOf(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    std::string html = type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE ? literalOf(node) : "";
    constexpr std::string_view commentEnd = "-->";
    for (std::size_t at = 0; (at = html.find("<!--", at)) != std::string::npos;) {
        const std::size_t end = html.find(commentEnd, at);
        html.erase(at, end == std::string::npos ? end : end + commentEnd.size() - at);
    }
    return html;
}

std::vector<std::string> addressesOf(cmark_node* node) {
    if (const char* address = cmark_node_get_url(node)) return {address};
    std::vector<std::string> addresses;
    const std::string html = htmlOf(node);
    for (std::size_t at = html.find('<'); at != std::string::npos; at = html.find('<', at + 1)) {
        const std::size_t end = html.find_first_of("<>", at + 1);
        if (end != std::string::npos && html[end] == '>')
            addAddressesInTag(html.substr(at + 1, end - at - 1), addresses);
    }
    return addresses;
}

} // namespace warpwise
