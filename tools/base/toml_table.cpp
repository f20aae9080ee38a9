#include "base/toml_table.h"

#include <charconv>
#include <sstream>

namespace warpwise {

void rejectSyntax(const fs::path& file, const toml::parse_error& error) {
    throw std::runtime_error(file.string() + ":" + std::to_string(error.source().begin.line) + ": " +
                             std::string(error.description()));
}

void checkFormat(const toml::table& table, const fs::path& file, const std::string& kind) {
    constexpr long long currentFormat = 1;
    if (table["format"].value_exact<std::int64_t>() == currentFormat) return;
    throw std::runtime_error(file.string() + ": this version of Warpwise reads " + kind +
                             " that start with format = " + std::to_string(currentFormat) + ".");
}

// The format is checked first, since a newer one would otherwise show as unknown keys.
toml::table parseToml(const fs::path& file, const std::string& kind) {
    try {
        toml::table table = toml::parse(readFile(file));
        checkFormat(table, file, kind);
        return table;
    } catch (const toml::parse_error& error) {
        rejectSyntax(file, error);
    }
}

toml::array requoted(const toml::node& node) {
    if (node.is_integer() || node.is_date() || node.is_date_time()) {
        std::ostringstream text;
        text << toml::toml_formatter(node);
        return toml::array(text.str());
    }
    std::string text = trim(node.value_exact<std::string>().value_or(""));
    // With three digits after it, a comma may group thousands.
    if (const std::size_t comma = text.find(','); comma != std::string::npos && text.size() - comma <= 3) {
        text[comma] = '.';
    }
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? toml::array(number) : toml::array();
}

} // namespace warpwise
