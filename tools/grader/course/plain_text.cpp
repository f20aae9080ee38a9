#include "grader/course/plain_text.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace warpwise {
namespace {

constexpr std::size_t textWidth = 76;

/// Only known tags go, since the end of vector<int> is a tag too.
constexpr auto tagsAsText = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"<br>", " "},
    {"<sup>", "^"},
    {"</sup>", ""},
    {"<kbd>", ""},
    {"</kbd>", ""},
    {"<code>", ""},
    {"</code>", ""},
    {"<details>", ""},
    {"</details>", ""},
    {"<summary>", ""},
    {"</summary>", ""},
    {"<blockquote>", ""},
    {"</blockquote>", ""},
});

std::string withoutKnownTags(std::string html) {
    for (const auto& [tag, shown] : tagsAsText) html = replaceAll(std::move(html), tag, shown);
    return html;
}

std::string renderInline(cmark_node* node) {
    switch (cmark_node_get_type(node)) {
        case CMARK_NODE_SOFTBREAK:
        case CMARK_NODE_LINEBREAK: return " ";
        case CMARK_NODE_HTML_INLINE: return replaceAll(withoutKnownTags(htmlOf(node)), "\n", " ");
        case CMARK_NODE_IMAGE: return "(Picture: " + wordsIn(node) + ")";
        case CMARK_NODE_FOOTNOTE_REFERENCE: return "[" + literalOf(node) + "]";
        default: return replaceAll(literalOf(node), "\u00A0", " ") + wordsIn(node);
    }
}

/// The first line follows `lead`, and the others line up with it.
std::string hungFrom(std::string lead, const std::string& text) {
    std::string hung;
    for (const std::string& line : linesOf(text)) {
        hung += trimEnd(lead + line) + "\n";
        lead.assign(lead.size(), ' ');
    }
    return hung;
}

std::string renderTable(cmark_node* table) {
    std::vector<std::vector<std::string>> rows = rowsOf(table);
    std::vector<std::size_t> widths(rows[0].size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], displayWidth(row[i]));
    }
    std::string text;
    for (auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) row[i].append(widths[i] - displayWidth(row[i]), ' ');
        text += join(row, "   ") + "\n";
    }
    return hungFrom("    ", text);
}

std::string renderBlocksIn(cmark_node* parent, std::size_t indent, const char* separator = "\n");

std::string renderList(cmark_node* list, std::size_t indent) {
    const bool isNumbered = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
    const char* separator = cmark_node_get_list_tight(list) != 0 ? "" : "\n";
    int number = cmark_node_get_list_start(list);
    std::vector<std::string> items;
    for (cmark_node* item : childrenOf(list)) {
        const std::string bullet = isNumbered ? std::to_string(number++) + ". " : "- ";
        items.push_back(hungFrom(bullet, renderBlocksIn(item, indent + bullet.size(), separator)));
    }
    return join(items, separator);
}

/// What stands between the tags is Markdown too. The backslash keeps an unknown tag from opening this block again.
std::string renderHtml(cmark_node* block, std::size_t indent) {
    const std::string rest = trim(withoutKnownTags(htmlOf(block)));
    return renderBlocksIn(Markdown(rest.starts_with('<') ? "\\" + rest : rest).root(), indent);
}

std::string renderBlock(cmark_node* block, std::size_t indent) {
    switch (cmark_node_get_type(block)) {
        case CMARK_NODE_PARAGRAPH:
        case CMARK_NODE_HEADING: return wrappedProse(wordsIn(block), indent);
        case CMARK_NODE_CODE_BLOCK: return hungFrom("    ", literalOf(block));
        case CMARK_NODE_BLOCK_QUOTE: return hungFrom("> ", renderBlocksIn(block, indent + 2));
        case CMARK_NODE_LIST: return renderList(block, indent);
        case CMARK_NODE_HTML_BLOCK: return renderHtml(block, indent);
        default: return isTable(block) ? renderTable(block) : renderBlocksIn(block, indent);
    }
}

/// `indent` is the columns that the caller will put before each line.
std::string renderBlocksIn(cmark_node* parent, std::size_t indent, const char* separator) {
    std::vector<std::string> blocks;
    for (cmark_node* block : childrenOf(parent)) {
        std::string text = renderBlock(block, indent);
        if (!trim(text).empty()) blocks.push_back(std::move(text));
    }
    return join(blocks, separator);
}

} // namespace

std::string plainText(std::string_view markdown) {
    return renderBlocksIn(Markdown(markdown).root(), 0);
}

std::string wordsIn(cmark_node* node) {
    std::string words;
    for (cmark_node* child : childrenOf(node)) words += renderInline(child);
    return words;
}

std::vector<std::vector<std::string>> rowsOf(cmark_node* table) {
    std::vector<std::vector<std::string>> rows;
    for (cmark_node* row : childrenOf(table)) {
        rows.emplace_back();
        for (cmark_node* cell : childrenOf(row)) rows.back().push_back(wordsIn(cell));
    }
    return rows;
}

std::string wrappedProse(const std::string& words, std::size_t indent) {
    std::string text;
    std::string line;
    for (const std::string& word : split(words, ' ')) {
        if (word.empty()) continue;
        if (!line.empty() && indent + displayWidth(line + word) > textWidth) {
            text += trimEnd(std::exchange(line, "")) + "\n";
        }
        line += word + " ";
    }
    return text + trimEnd(line) + "\n";
}

} // namespace warpwise
