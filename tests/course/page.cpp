#include "course/page.h"

#include <algorithm>
#include <regex>
#include <set>

#include "base/markdown.h"
#include "base/text.h"
#include "grader/course/plain_text.h"

namespace warpwise::testing {
namespace {

std::string anchorOf(const std::string& heading) {
    static const std::regex punctuation(R"([!-,./:-@\[-^`{-~])");
    std::string anchor = replaceAll(std::regex_replace(trim(heading), punctuation, ""), " ", "-");
    for (char& c : anchor) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return anchor;
}

/// Nothing unless the node is a marker. Its lines come from the block after it.
std::optional<Quotation> quotationAt(cmark_node* node) {
    static const std::regex marker(R"( *<!-- *(quote|output|report|costs)(?:: *(.*?))? *-->\s*)");
    const std::string html = cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK ? literalOf(node) : "";
    std::smatch match;
    if (!std::regex_match(html, match, marker)) return std::nullopt;

    Quotation quotation{cmark_node_get_start_line(node), match[1], match[2]};
    cmark_node* block = cmark_node_next(node);
    if (cmark_node_get_type(block) == CMARK_NODE_CODE_BLOCK) quotation.lines = linesOf(literalOf(block));
    if (quotation.marker == "costs" && isTable(block)) {
        for (const std::vector<std::string>& row : rowsOf(block)) quotation.lines.push_back(join(row, " | "));
    }
    return quotation;
}

using Fits = std::function<bool(const std::string& quoted, std::size_t index)>;

/// Follows every place in the original at which the quotation so far could stand.
std::optional<std::string> firstMisfit(const std::vector<std::string>& quoted, std::size_t length, const Fits& fits) {
    std::set<std::size_t> places;
    const auto openFrom = [&](std::size_t first) {
        for (std::size_t place = first; place <= length; ++place) places.insert(place);
    };
    openFrom(0);
    for (const std::string& line : quoted) {
        if (trim(line) == "..." || trim(line) == "// ...") {
            openFrom(*places.begin());
            continue;
        }
        std::set<std::size_t> next;
        for (const std::size_t place : places) {
            if (place < length && fits(line, place)) next.insert(place + 1);
        }
        if (next.empty()) return line;
        places = next;
    }
    return std::nullopt;
}

/// "65,536" is "65536".
std::string figureIn(std::string cell) {
    std::erase_if(cell, [](char c) { return c == ',' || c == ' '; });
    return cell;
}

bool givesCostsOf(const Launch& launch, const std::vector<std::string>& columns, const std::string& row) {
    const std::vector<std::string> cells = split(row, '|');
    constexpr std::size_t firstFigure = 1; // after the row's name
    if (cells.size() < firstFigure + columns.size()) return false;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const std::string figure = figureIn(cells[firstFigure + column]);
        const auto count = launch.cost.find(columns[column]);
        if (count == launch.cost.end() || (!figure.empty() && figure != std::to_string(count->second))) return false;
    }
    return true;
}

} // namespace

Page::Page(std::string_view markdown) {
    const Markdown page(markdown);
    for (cmark_node* node : nodesUnder(page.root())) {
        if (const std::optional<Quotation> quotation = quotationAt(node)) quotations.push_back(*quotation);
        if (cmark_node_get_type(node) == CMARK_NODE_HEADING) anchors.push_back(anchorOf(wordsIn(node)));
        for (const std::string& target : addressesOf(node)) {
            if (!contains(target, ":")) links.push_back({cmark_node_get_start_line(node), target});
        }
    }
}

std::optional<std::string> misquotedLine(const std::vector<std::string>& quoted, std::string_view original) {
    const std::vector<std::string> lines = linesOf(original);
    return firstMisfit(quoted, lines.size(),
                       [&](const std::string& line, std::size_t index) { return trim(line) == trim(lines[index]); });
}

std::optional<std::string> misquotedLine(const std::vector<std::string>& quoted, const ExpectedOutput& original) {
    std::vector<const ExpectedOutput::Group*> groupAt;
    for (const ExpectedOutput::Group& group : original.groups()) groupAt.insert(groupAt.end(), group.size(), &group);
    return firstMisfit(quoted, groupAt.size(), [&](const std::string& line, std::size_t index) {
        return std::ranges::any_of(*groupAt[index], [&](const ExpectedOutput::Line& expected) {
            return trim(line) == trim(expected.text) || original.matches(expected, trimEnd(line));
        });
    });
}

std::optional<std::string> miscountedRow(const Quotation& table, const std::vector<Launch>& launches) {
    constexpr std::size_t headingRows = 1;
    const std::vector<std::string> columns = split(table.subject, ' ');
    for (std::size_t index = headingRows; index < table.lines.size(); ++index) {
        const std::string& row = table.lines[index];
        const auto fits = [&](const Launch& launch) { return givesCostsOf(launch, columns, row); };
        if (std::ranges::none_of(launches, fits)) return row;
    }
    return std::nullopt;
}

} // namespace warpwise::testing
