#include "classroom/results/markup.h"

#include <array>
#include <utility>

#include "grader/terminal.h"

namespace warpwise {
namespace {

/// The ampersand comes first. The last two are valid UTF-8, but no XML document may hold them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> replacements{{
    {"&", "&amp;"},
    {"<", "&lt;"},
    {">", "&gt;"},
    {"\"", "&quot;"},
    {"'", "&#39;"},
    {"\xEF\xBF\xBE", R"(\xef\xbf\xbe)"},
    {"\xEF\xBF\xBF", R"(\xef\xbf\xbf)"},
}};

} // namespace

std::string escapedForMarkup(std::string_view text) {
    std::string safe;
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
        safe += printable(text.substr(0, end)) + "\n";
        text.remove_prefix(end + 1);
    }
    safe += printable(text);
    for (const auto& [from, to] : replacements) safe = replaceAll(std::move(safe), from, to);
    return safe;
}

} // namespace warpwise
