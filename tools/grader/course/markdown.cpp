#include "grader/course/markdown.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/text.h"

namespace warpwise {
namespace {

using Kind = MarkdownLine::Kind;
using Row = std::vector<std::string>;

constexpr std::size_t npos = std::string::npos;
constexpr std::size_t textWidth = 76;

/// Only known tags go, since <<<blocks, threads>>> and vector<int> look like tags too.
constexpr auto htmlAsText = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"&lt;", "<"},
    {"&gt;", ">"},
    {"&amp;", "&"},
    {"&nbsp;", " "},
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

std::size_t widthOf(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::size_t runLength(std::string_view text, char repeated) {
    return std::min(text.find_first_not_of(repeated), text.size());
}

/// 0 for a line that is no heading.
std::size_t headingRank(const std::string& line) {
    const std::size_t rank = runLength(line, '#');
    return line[rank] == ' ' ? rank : 0;
}

/// The length of "- " or "12. " at the start; 0 for a line that is no list item.
std::size_t bulletLength(const std::string& line) {
    if (line.starts_with("- ") || line.starts_with("* ")) return 2;
    const std::size_t digits = line.find_first_not_of("0123456789");
    return digits != npos && digits > 0 && line.compare(digits, 2, ". ") == 0 ? digits + 2 : 0;
}

std::string withoutMarkup(std::string_view text);

/// What the start of a text shows, and how many characters that takes.
struct Span {
    std::string shown;
    std::size_t length;
};

Span firstSpan(std::string_view text, bool followsWord) {
    if (text[0] == '\\' && text.size() > 1 && std::ispunct(static_cast<unsigned char>(text[1])) != 0) {
        return {{text[1]}, 2};
    }
    if (text[0] == '`' || (text[0] == '*' && !followsWord)) {
        const std::size_t marks = runLength(text, text[0]);
        const std::size_t end = text.find(text.substr(0, marks), marks);
        if (end != npos) {
            const std::string_view inner = text.substr(marks, end - marks);
            if (text[0] == '`') return {std::string(inner), end + marks};
            if (inner == trim(inner)) return {withoutMarkup(inner), end + marks};
        }
    }
    if (text[0] == '[' || text.starts_with("![")) {
        const std::size_t start = text.find('[') + 1;
        const std::size_t middle = text.find(']');
        const std::size_t end = text.find(')', middle);
        if (end != npos && text[middle + 1] == '(') {
            const std::string label = withoutMarkup(text.substr(start, middle - start));
            return {text[0] == '!' ? "(Picture: " + label + ")" : label, end + 1};
        }
    }
    for (const auto& [html, shown] : htmlAsText) {
        if (text.starts_with(html)) return {std::string(shown), html.size()};
    }
    return {{text[0]}, 1};
}

std::string withoutMarkup(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const Span span =
            firstSpan(text, !plain.empty() && std::isalnum(static_cast<unsigned char>(plain.back())) != 0);
        plain += span.shown;
        text.remove_prefix(span.length);
    }
    return plain;
}

std::vector<MarkdownLine> withoutComments(const std::vector<MarkdownLine>& lines) {
    std::vector<MarkdownLine> kept;
    bool inComment = false;
    for (const MarkdownLine& line : lines) {
        if (line.kind != Kind::text && !inComment) {
            kept.push_back(line);
            continue;
        }
        std::string text;
        for (std::string_view rest = line.text; !rest.empty(); inComment = !inComment) {
            const std::string_view mark = inComment ? "-->" : "<!--";
            const std::size_t at = rest.find(mark);
            if (!inComment) text += rest.substr(0, at);
            if (at == npos) break;
            rest.remove_prefix(at + mark.size());
        }
        kept.push_back({Kind::text, text});
    }
    return kept;
}

Row cellsOf(const std::string& line) {
    constexpr std::string_view escapedBar = "\x01";
    Row cells = split(replaceAll(trim(line).substr(1), "\\|", escapedBar), '|');
    if (cells.back().empty()) cells.pop_back();
    for (std::string& cell : cells) cell = replaceAll(trim(cell), escapedBar, "|");
    return cells;
}

std::string wrapped(const std::string& paragraph) {
    const std::size_t hang = bulletLength(paragraph);
    std::string text;
    std::string line = paragraph.substr(0, hang);
    for (const std::string& word : split(withoutMarkup(paragraph.substr(hang)), ' ')) {
        if (word.empty()) continue;
        if (line.size() > hang && widthOf(line + word) > textWidth) {
            text += trimEnd(std::exchange(line, std::string(hang, ' '))) + "\n";
        }
        line += word + " ";
    }
    return text + trimEnd(line) + "\n";
}

std::string renderProse(const std::vector<std::string>& lines) {
    std::vector<std::string> paragraphs;
    for (const std::string& line : lines) {
        const std::string text = trim(line.substr(headingRank(line)));
        // A wrapped sentence may put "32. " at the start of a line, so numbers only continue a list.
        const bool inList = !paragraphs.empty() && bulletLength(paragraphs.back()) > 0;
        if (paragraphs.empty() || bulletLength(text) == 2 || (inList && bulletLength(text) > 0)) {
            paragraphs.push_back(text);
        } else {
            paragraphs.back() += " " + text;
        }
    }
    std::string text;
    for (const std::string& paragraph : paragraphs) text += wrapped(paragraph);
    return text;
}

std::string renderTable(const std::vector<std::string>& lines) {
    std::vector<Row> rows;
    std::vector<std::size_t> widths;
    for (const std::string& line : lines) {
        if (line.find_first_not_of("|-: ") == npos) continue;
        Row& row = rows.emplace_back(cellsOf(line));
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = withoutMarkup(row[i]);
            widths[i] = std::max(widths[i], widthOf(row[i]));
        }
    }
    std::string text;
    for (Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) row[i].append(widths[i] - widthOf(row[i]), ' ');
        text += trimEnd("    " + join(row, "   ")) + "\n";
    }
    return text;
}

std::string renderCode(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text += trimEnd("    " + line) + "\n";
    return text;
}

using Renderer = std::string (*)(const std::vector<std::string>&);

/// Null for a line that only parts two blocks.
Renderer rendererOf(const MarkdownLine& line) {
    if (line.kind == Kind::code) return renderCode;
    if (line.kind == Kind::fence || trim(line.text).empty()) return nullptr;
    return line.opensWith("|") ? renderTable : renderProse;
}

} // namespace

bool MarkdownLine::opensWith(std::string_view start) const {
    return kind == Kind::text && trim(text).starts_with(start);
}

std::vector<MarkdownLine> markdownLines(std::string_view markdown) {
    std::vector<MarkdownLine> lines;
    bool inCode = false;
    for (const std::string& line : linesOf(markdown)) {
        const bool isFence = trim(line).starts_with("```");
        if (isFence) inCode = !inCode;
        lines.push_back({isFence ? Kind::fence : inCode ? Kind::code : Kind::text, line});
    }
    return lines;
}

std::string plainText(std::string_view markdown) {
    const std::vector<MarkdownLine> lines = withoutComments(markdownLines(markdown));
    std::vector<std::string> blocks;
    for (std::size_t i = 0; i < lines.size();) {
        const Renderer render = rendererOf(lines[i]);
        std::vector<std::string> block;
        while (i < lines.size() && rendererOf(lines[i]) == render) block.push_back(lines[i++].text);
        const std::string text = render == nullptr ? "" : render(block);
        if (!trim(text).empty()) blocks.push_back(text);
    }
    return join(blocks, "\n");
}

std::string sectionOf(std::string_view markdown, std::string_view title) {
    std::string section;
    std::size_t sectionRank = 0;
    for (const MarkdownLine& line : markdownLines(markdown)) {
        const std::size_t rank = line.kind == Kind::text ? headingRank(line.text) : 0;
        if (rank > 0 && rank <= sectionRank) break;
        if (sectionRank > 0) {
            section += line.text + "\n";
        } else if (rank > 0 && trim(line.text.substr(rank)) == title) {
            sectionRank = rank;
        }
    }
    return section;
}

std::vector<std::string> tableRowOf(std::string_view markdown, std::string_view firstCell) {
    for (const MarkdownLine& line : markdownLines(markdown)) {
        if (!line.opensWith("|")) continue;
        Row cells = cellsOf(line.text);
        if (!cells.empty() && withoutMarkup(cells[0]) == firstCell) return cells;
    }
    return {};
}

} // namespace warpwise
