// The links that a reader of a Markdown page can follow.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpwise {

struct MarkdownLink {
    std::string target; ///< A relative path, decoded, and without its #fragment.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::optional<std::string> words; ///< Nothing for an HTML tag.
};

/// Links and pictures, whether inline, by reference or as HTML, in the order in which they begin. Code and comments
/// have none.
std::vector<MarkdownLink> localLinksIn(const std::string& page);

} // namespace warpwise
