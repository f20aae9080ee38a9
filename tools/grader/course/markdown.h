// The Markdown that the course's pages use, as plain text for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpwise {

struct MarkdownLine {
    enum class Kind { text, fence, code };

    /// Whether it is markup with this beginning, which the same characters in a code block are not.
    bool opensWith(std::string_view start) const;

    Kind kind;
    std::string text;
};

std::vector<MarkdownLine> markdownLines(std::string_view markdown);

/// Without comments or markup: paragraphs are wrapped, tables aligned, and code indented as it stands.
std::string plainText(std::string_view markdown);

/// The Markdown under the heading with this title, up to the next one of its rank or above. Empty if there is none.
std::string sectionOf(std::string_view markdown, std::string_view title);

/// The cells of the first table row that starts with this cell. Empty if there is none.
std::vector<std::string> tableRowOf(std::string_view markdown, std::string_view firstCell);

} // namespace warpwise
