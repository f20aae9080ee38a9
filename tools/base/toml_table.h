// Reads the project's TOML files strictly. toml++ is slow to compile, so no other header includes this one.
#pragma once

#include <algorithm>
#include <optional>
#include <stdexcept>

#include <toml++/toml.h>

#include "base/text.h"

namespace warpwise {

/// Throws std::runtime_error for bad syntax, and for any format but the current one. `kind` is a plural: "manifests".
toml::table parseToml(const fs::path& file, const std::string& kind);

/// The two refusals of parseToml.
[[noreturn]] void rejectSyntax(const fs::path& file, const toml::parse_error& error);
void checkFormat(const toml::table& table, const fs::path& file, const std::string& kind);

/// Whether a value may have quotes that it does not need, or lack those that it does: points = "8", student = 4021.
enum class Quoting { strict, free };

/// A whole number or a date as text, or text as a number. Empty if the value is neither.
toml::array requoted(const toml::node& node);

template <typename T>
constexpr const char* typeName = std::is_same_v<T, bool>          ? "true or false"
                                 : std::is_same_v<T, std::string> ? "text in quotes"
                                 : std::is_same_v<T, double>      ? "a number"
                                                                  : "a whole number";

/// A TOML table whose keys are all known, and whose values are checked as they are read.
class Table {
public:
    Table(const toml::table& table, fs::path file, const std::vector<std::string>& keys,
          Quoting quoting = Quoting::strict)
        : table_(table), file_(std::move(file)), quoting_(quoting) {
        for (const auto& entry : table) {
            const std::string key(entry.first.str());
            if (std::ranges::find(keys, key) == keys.end()) reject(key, "is no key here. Use: " + join(keys, ", "));
        }
    }

    [[noreturn]] void reject(const std::string& key, const std::string& problem) const {
        const toml::node* node = table_.get(key);
        const auto line = (node != nullptr ? node->source() : table_.source()).begin.line;
        throw std::runtime_error(file_.string() + ":" + std::to_string(line) + ": " + key + " " + problem + ".");
    }

    int line() const { return static_cast<int>(table_.source().begin.line); }

    /// A number from `least` to `most`, which shuts out nan and inf too.
    template <typename T>
    std::optional<T> findWithin(const std::string& key, int least, int most) const {
        const std::optional<T> value = find<T>(key);
        if (value && !(*value >= least && *value <= most)) {
            reject(key, "must be from " + std::to_string(least) + " to " + std::to_string(most));
        }
        return value;
    }

    template <typename T>
    std::optional<T> find(const std::string& key) const {
        const toml::node* node = table_.get(key);
        return node == nullptr ? std::nullopt : std::optional(valueOf<T>(*node, key));
    }

    template <typename T>
    T need(const std::string& key) const {
        if (!table_.contains(key)) reject(key, "is missing");
        return *find<T>(key);
    }

    template <typename T>
    std::vector<T> list(const std::string& key) const {
        std::vector<T> values;
        for (const toml::node* node : elements(key)) values.push_back(valueOf<T>(*node, key));
        return values;
    }

    fs::path existingFile(const std::string& key) const {
        fs::path path = file_.parent_path() / need<std::string>(key);
        if (!fs::is_regular_file(path)) reject(key, "names " + path.filename().string() + ", which does not exist");
        return path;
    }

    std::optional<Table> table(const std::string& key, const std::vector<std::string>& keys) const {
        const toml::node* node = table_.get(key);
        return node == nullptr ? std::nullopt : std::optional(tableOf(*node, key, keys));
    }

    std::vector<Table> tables(const std::string& key, const std::vector<std::string>& keys) const {
        std::vector<Table> found;
        for (const toml::node* node : elements(key)) found.push_back(tableOf(*node, key, keys));
        return found;
    }

private:
    template <typename T>
    T valueOf(const toml::node& node, const std::string& key) const {
        std::optional<T> value = node.value<T>();
        if (!value && quoting_ == Quoting::free) {
            for (const toml::node& other : requoted(node)) value = other.value<T>();
        }
        if (!value || node.is_boolean() != std::is_same_v<T, bool>) reject(key, std::string("takes ") + typeName<T>);
        return *value;
    }

    Table tableOf(const toml::node& node, const std::string& key, const std::vector<std::string>& keys) const {
        if (!node.is_table()) reject(key, "must be a table");
        return {*node.as_table(), file_, keys, quoting_};
    }

    std::vector<const toml::node*> elements(const std::string& key) const {
        std::vector<const toml::node*> nodes;
        const toml::node* node = table_.get(key);
        if (node == nullptr) return nodes;
        if (!node->is_array()) reject(key, "must be a list");
        for (const toml::node& element : *node->as_array()) nodes.push_back(&element);
        return nodes;
    }

    const toml::table& table_;
    fs::path file_;
    Quoting quoting_;
};

} // namespace warpwise
