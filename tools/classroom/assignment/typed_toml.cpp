#include "classroom/assignment/typed_toml.h"

#include <regex>
#include <sstream>

#include "base/source_text.h"

namespace warpwise {
namespace {

constexpr std::size_t largestFile = 1 << 20;
constexpr std::size_t longestLine = 2000;

std::string inQuotes(const std::string& text) {
    std::ostringstream written;
    written << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return written.str();
}

std::string mended(std::string line) {
    const std::string curly = "(?:“|”|„|‘|’|«|»)";
    const std::string quote = "(?:\"|'|" + curly + ")";
    static const std::regex quoted(R"((\s*\w+\s*=\s*))" + quote + "(.*?)" + quote + R"(\s*(#.*)?)");
    static const std::regex bare(R"((\s*\w+\s*=\s*)([^\s\[{#"][^#"]*?)\s*(#.*)?)");
    static const std::regex nextKey(R"(\w+\s*=)");
    static const std::regex curlyQuotes(curly + "(.*?)" + curly + R"((?=\s*[,}]))");
    static const std::regex leadingZero(R"(=\s*(0\d+)(?=\s*[,}]))");

    if (line.size() > longestLine) return line;
    if (line.starts_with("```")) return "";
    line = replaceAll(line, "\u00A0", " ");
    std::smatch parts;
    if ((std::regex_match(line, parts, quoted) || std::regex_match(line, parts, bare)) &&
        !std::regex_search(parts[2].first, parts[2].second, nextKey)) {
        return parts.str(1) + inQuotes(parts.str(2));
    }
    return std::regex_replace(std::regex_replace(line, curlyQuotes, "\"$1\""), leadingZero, "= \"$1\"");
}

} // namespace

toml::table parseTypedToml(const fs::path& file, const std::string& kind) {
    const std::string bytes = readFile(file);
    if (bytes.size() > largestFile) throw std::runtime_error(file.string() + " is larger than 1 MiB.");
    std::vector<std::string> lines = split(sourceText(bytes), '\n');
    std::vector<bool> isMended(lines.size());
    for (;;) {
        try {
            toml::table table = toml::parse(join(lines, "\n"));
            if (table["format"] == "1") table.insert_or_assign("format", 1);
            checkFormat(table, file, kind);
            return table;
        } catch (const toml::parse_error& error) {
            const std::size_t line = error.source().begin.line - 1;
            if (line >= lines.size() || isMended[line]) rejectSyntax(file, error);
            lines[line] = mended(lines[line]);
            isMended[line] = true;
        }
    }
}

} // namespace warpwise
