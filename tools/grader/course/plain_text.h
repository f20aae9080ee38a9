// Markdown as plain text for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/markdown.h"

namespace warpwise {

/// Without comments or markup: paragraphs are wrapped, tables aligned, and code indented as it stands.
std::string plainText(std::string_view markdown);

/// What a paragraph, a heading or a cell says, on one line.
std::string wordsIn(cmark_node* node);

/// The words in each cell of each row, the heading's first.
std::vector<std::vector<std::string>> rowsOf(cmark_node* table);

/// Broken between words, with a line feed after each line.
std::string wrappedProse(const std::string& words, std::size_t indent = 0);

} // namespace warpwise
