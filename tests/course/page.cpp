#include "course/page.h"

#include <algorithm>
#include <regex>
#include <set>

#include "base/text.h"

namespace warpwise::testing {
namespace {

std::string anchorOf(const std::string& heading) {
    static const std::regex punctuation(R"([!-,./:-@\[-^`{-~])");
    std::string anchor = replaceAll(std::regex_replace(trim(heading), punctuation, ""), " ", "-");
    for (char& c : anchor) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return anchor;
}

std::vector<std::string> relativeLinksIn(const std::string& line) {
    static const std::regex code("`[^`]*`");
    static const std::regex link(R"re(\]\(([^) ]+)[^)]*\)|(?:src|href)="([^"]+)"|^\[[^\]^]+\]: +(\S+))re");
    const std::string prose = std::regex_replace(line, code, "");
    std::vector<std::string> targets;
    for (std::sregex_iterator match(prose.begin(), prose.end(), link), end; match != end; ++match) {
        const std::string target = match->str(1) + match->str(2) + match->str(3);
        if (!contains(target, ":")) targets.push_back(target);
    }
    return targets;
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

/// "**65,536**" is "65536".
std::string figureIn(std::string cell) {
    std::erase_if(cell, [](char c) { return c == '*' || c == ',' || c == ' '; });
    return cell;
}

bool givesCostsOf(const Launch& launch, const std::vector<std::string>& columns, const std::string& row) {
    const std::vector<std::string> cells = split(row, '|');
    constexpr std::size_t firstFigure = 2; // after the opening bar and the row's name
    if (cells.size() <= firstFigure + columns.size()) return false;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const std::string figure = figureIn(cells[firstFigure + column]);
        const auto count = launch.cost.find(columns[column]);
        if (count == launch.cost.end() || (!figure.empty() && figure != std::to_string(count->second))) return false;
    }
    return true;
}

} // namespace

Page::Page(std::string_view markdown) {
    static const std::regex marker(R"(<!-- *(quote|output|report|costs)(?:: *(.*?))? *-->)");
    static const std::regex heading("#+ (.*)");
    bool inBlock = false;
    bool isQuoting = false;
    int number = 0;
    for (const std::string& line : linesOf(markdown)) {
        ++number;
        const std::string text = trim(line);
        std::smatch match;
        if (text.starts_with("```")) {
            inBlock = !inBlock;
            isQuoting = isQuoting && inBlock;
        } else if (inBlock) {
            if (isQuoting) quotations.back().lines.push_back(line);
        } else if (std::regex_match(text, match, marker)) {
            quotations.push_back({number, match[1], match[2]});
            isQuoting = true;
        } else if (isQuoting && quotations.back().marker == "costs" && text.starts_with('|')) {
            quotations.back().lines.push_back(text);
        } else if (!text.empty()) {
            isQuoting = false;
            if (std::regex_match(text, match, heading)) anchors.push_back(anchorOf(match[1]));
            for (const std::string& target : relativeLinksIn(text)) links.push_back({number, target});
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
    constexpr std::size_t headingRows = 2;
    const std::vector<std::string> columns = split(table.subject, ' ');
    for (std::size_t index = headingRows; index < table.lines.size(); ++index) {
        const std::string& row = table.lines[index];
        const auto fits = [&](const Launch& launch) { return givesCostsOf(launch, columns, row); };
        if (std::ranges::none_of(launches, fits)) return row;
    }
    return std::nullopt;
}

} // namespace warpwise::testing
