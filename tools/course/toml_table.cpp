#include "course/toml_table.h"

namespace warpwise {

// The format is checked first, since a newer one would otherwise show as unknown keys.
toml::table parseToml(const fs::path& file, const std::string& kind) {
    constexpr long long currentFormat = 1;
    toml::table table;
    try {
        table = toml::parse(readFile(file));
    } catch (const toml::parse_error& error) {
        throw std::runtime_error(file.string() + ":" + std::to_string(error.source().begin.line) + ": " +
                                 std::string(error.description()));
    }
    if (table["format"].value_exact<std::int64_t>() != currentFormat) {
        throw std::runtime_error(file.string() + ": this version of Warpwise reads " + kind +
                                 " that start with format = " + std::to_string(currentFormat) + ".");
    }
    return table;
}

} // namespace warpwise
