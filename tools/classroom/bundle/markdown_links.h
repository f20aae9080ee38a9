// The links from a Markdown page to other files. Each is named by a relative path, decoded, and without its #fragment.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warpwise {

/// Of links and pictures, whether inline, by reference or as HTML, in the order in which they begin. Code and comments
/// have none.
std::vector<std::string> localLinksIn(const std::string& page);

enum class LinkFate { stays, keepsItsWords, takesItsLine };

/// Is given the link's path, and the first words of its line.
using LinkJudge = std::function<LinkFate(const std::string& path, const std::string& lineStart)>;

/// Only the paragraphs, lists and tables that lose a link are written anew. HTML tags always stay.
std::string withLinksRemoved(const std::string& page, const LinkJudge& fateOf);

} // namespace warpwise
