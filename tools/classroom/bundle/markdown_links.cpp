#include "classroom/bundle/markdown_links.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>

#include "base/shell_words.h"
#include "base/text.h"

namespace warpwise {
namespace {

constexpr std::size_t none = std::string::npos;

/// Keeps the offsets of all that follows.
void blank(std::string& text, std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < std::min(end, text.size()); ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
}

std::size_t runAt(std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(text[at], at), text.size()) - at;
}

bool startsListItem(const std::string& line) {
    const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
    return line.size() > digits + 1 && line[digits + 1] == ' ' &&
           contains(digits > 0 ? ".)" : "-*+", {&line[digits], 1});
}

void blankCodeBlocks(std::string& text) {
    std::string fence;
    bool inList = false;
    bool inParagraph = false;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        const std::string line = text.substr(begin, end - begin);
        const std::string bare = trim(line.substr(std::min(line.find_first_not_of("> "), line.size())));
        const bool isIndented = line.starts_with("    ") || line.starts_with('\t');
        bool isCode = true;
        if (!fence.empty()) {
            if (bare.starts_with(fence) && runAt(bare, 0) == bare.size()) fence.clear();
        } else if (bare.starts_with("~~~") || (bare.starts_with("```") && bare.find('`', runAt(bare, 0)) == none)) {
            fence = bare.substr(0, runAt(bare, 0));
        } else {
            isCode = isIndented && !inList && !inParagraph;
            if (!bare.empty() && !isIndented) {
                inList = startsListItem(bare) || (inList && (inParagraph || line.starts_with(' ')));
            }
        }
        inParagraph = !isCode && !bare.empty() && !bare.starts_with('#');
        if (isCode) blank(text, begin, end);
    }
}

/// Past the run of backticks that closes the one at `at`, within its paragraph.
std::size_t endOfCodeSpan(const std::string& text, std::size_t at) {
    const std::size_t length = runAt(text, at);
    const std::size_t limit = std::min(text.find("\n\n", at), text.find("\n\r\n", at));
    for (std::size_t run = text.find('`', at + length); run < limit; run = text.find('`', run + runAt(text, run))) {
        if (runAt(text, run) == length) return run + length;
    }
    return at + length;
}

/// The page with spaces in place of code, comments and escaped brackets.
std::string proseOf(std::string text) {
    blankCodeBlocks(text);
    for (std::size_t at = 0; (at = text.find_first_of("\\`<", at)) != none;) {
        std::size_t end = at + 1;
        if (text[at] == '`') {
            end = endOfCodeSpan(text, at);
        } else if (text.compare(at, 4, "<!--") == 0) {
            end = text.find("-->", at);
        } else if (text[at] == '\\' && end < text.size() && contains("[]`<\\", {&text[end], 1})) {
            ++end;
        } else {
            ++at;
            continue;
        }
        blank(text, at, end);
        at = end;
    }
    return text;
}

/// The bracket that closes the one at `at`.
std::size_t closerOf(const std::string& text, std::size_t at, char closer) {
    int depth = 0;
    for (std::size_t i = at; i < text.size(); ++i) {
        if (text[i] == text[at]) ++depth;
        if (text[i] == closer && --depth == 0) return i;
    }
    return none;
}

/// From `a.svg "title"` or `<a b.svg>`. Empty if the text is something else, such as prose in parentheses.
std::string destinationIn(std::string_view padded) {
    const std::string text = trim(padded);
    if (text.starts_with('<')) return text.substr(1, text.find('>') - 1);
    const std::size_t end = std::min(text.find_first_of(" \t\r\n"), text.size());
    const std::string title = trim(text.substr(end));
    return title.empty() || contains("\"'(", title.substr(0, 1)) ? text.substr(0, end) : "";
}

/// Empty for an address on the web, and for a place on the same page.
std::string pathOf(const std::string& destination) {
    const std::string address = destination.substr(0, destination.find_first_of("#?"));
    if (contains(address, ":") || address.starts_with('/')) return "";
    std::string path;
    for (std::size_t at = 0; at < address.size(); ++at) {
        const char* digits = &address[at] + 1;
        unsigned char byte = 0;
        if (address[at] == '%' && at + 2 < address.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            path += static_cast<char>(byte);
            at += 2;
        } else if (address[at] != '\\') {
            path += address[at];
        }
    }
    return path;
}

std::string lowerCase(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

/// Takes each line `[label]: destination` out of the prose. One that no link uses is how Markdown writes a comment.
std::map<std::string, std::string> takeDefinitions(std::string& prose) {
    std::map<std::string, std::string> destinations;
    for (std::size_t at = 0; (at = prose.find("]:", at)) != none; ++at) {
        const std::size_t begin = prose.rfind('\n', at) + 1;
        const std::size_t end = prose.find('\n', at);
        const std::string label = trim(prose.substr(begin, at - begin));
        if (!label.starts_with('[') || label.starts_with("[^") || contains(label, "]")) continue;
        destinations.emplace(lowerCase(label.substr(1)), destinationIn(prose.substr(at + 2, end - at - 2)));
        blank(prose, begin, end);
    }
    return destinations;
}

/// The src= or href= of the inside of an HTML tag.
std::string addressInTag(const std::string& tag) {
    if (tag.empty() || std::isalpha(static_cast<unsigned char>(tag[0])) == 0) return "";
    for (const std::string& attribute : shellWords(tag)) {
        const std::size_t equals = attribute.find('=');
        const std::string name = lowerCase(attribute.substr(0, equals));
        if (equals != none && (name == "src" || name == "href" || name == "srcset"))
            return attribute.substr(equals + 1);
    }
    return "";
}

} // namespace

std::vector<MarkdownLink> localLinksIn(const std::string& page) {
    std::string prose = proseOf(page);
    const std::map<std::string, std::string> definitions = takeDefinitions(prose);
    std::vector<MarkdownLink> links;
    const auto add = [&](const std::string& destination, MarkdownLink link) {
        link.target = pathOf(destination);
        if (!link.target.empty()) links.push_back(std::move(link));
    };
    for (std::size_t at = 0; (at = prose.find_first_of("[<", at)) != none; ++at) {
        const std::size_t close = prose[at] == '<' ? prose.find('>', at) : closerOf(prose, at, ']');
        if (close == none) continue;
        const std::string inside = prose.substr(at + 1, close - at - 1);
        if (prose[at] == '<') {
            add(addressInTag(inside), {"", at, close + 1, std::nullopt});
            continue;
        }
        const char next = prose[close + 1];
        const std::size_t last =
            next == '(' || next == '[' ? closerOf(prose, close + 1, next == '(' ? ')' : ']') : close;
        if (last == none) continue;
        const std::string after = last == close ? "" : prose.substr(close + 2, last - close - 2);
        const auto definition = definitions.find(lowerCase(after.empty() ? inside : after));
        if (next != '(' && definition == definitions.end()) continue;
        const std::size_t begin = at > 0 && prose[at - 1] == '!' ? at - 1 : at;
        add(next == '(' ? destinationIn(after) : definition->second,
            {"", begin, last + 1, page.substr(at + 1, inside.size())});
        if (next == '[') blank(prose, close + 1, last + 1);
    }
    return links;
}

} // namespace warpwise
