#include "classroom/assignment/location.h"

#include <cstdlib>

#include "base/toml_table.h"

namespace warpwise {
namespace {

constexpr const char* fileName = "assignment.toml";
constexpr const char* nameRule = "up to 64 letters, digits, - _ and . with a letter or a digit first";

bool isAssignmentName(const std::string& name) {
    const auto isAlphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
    return !name.empty() && name.size() <= 64 && isAlphanumeric(name.front()) &&
           std::ranges::all_of(name, [&](char c) { return isAlphanumeric(c) || c == '-' || c == '_' || c == '.'; });
}

fs::path assignmentsFolder(const Installation& installation) {
    const char* moved = std::getenv("WARPWISE_ASSIGNMENTS");
    return moved != nullptr && *moved != '\0' ? fs::absolute(moved) : installation.root / "assignments";
}

std::string knownAssignments(const Installation& installation) {
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(assignmentsFolder(installation), absent)) {
        if (fs::exists(entry.path() / fileName)) names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    if (names.empty()) return "To write one: make assign NAME=week3 EXERCISES=\"08 09\"";
    return "The assignments are: " + join(names, ", ");
}

Table withAnyKeys(const toml::table& table, const fs::path& file) {
    std::vector<std::string> keys;
    for (const auto& entry : table) keys.emplace_back(entry.first.str());
    return {table, file, keys, Quoting::free};
}

} // namespace

fs::path folderOfAssignment(const Installation& installation, const std::string& name) {
    if (name.empty()) throw std::runtime_error("Name the assignment with NAME=. " + knownAssignments(installation));
    if (!isAssignmentName(name)) throw std::runtime_error("NAME=" + name + " makes no sense: it takes " + nameRule);
    return assignmentsFolder(installation) / name;
}

bool isBundle(const Installation& installation) {
    return fs::exists(installation.root / fileName);
}

fs::path fileOfAssignment(const Installation& installation, const std::string& name) {
    if (isBundle(installation)) return installation.root / fileName;
    fs::path file = folderOfAssignment(installation, name) / fileName;
    if (!fs::exists(file)) {
        throw std::runtime_error("There is no assignment " + name + ". " + knownAssignments(installation));
    }
    return file;
}

std::string assignmentNameOf(const Table& table, const fs::path& folder) {
    const auto name = table.find<std::string>("name");
    if (name && !isAssignmentName(*name)) table.reject("name", std::string("takes ") + nameRule);
    return name.value_or(folder.filename());
}

Unit unitOf(const Table& table, const Installation& installation, const fs::path& folder) {
    fs::path root = installation.root;
    if (const auto course = table.find<std::string>("course")) {
        if (!fs::is_directory(folder / *course)) table.reject("course", "names " + *course + ", which is no folder");
        root = fs::canonical(folder / *course);
    }
    const auto wanted = table.need<std::string>("exercise");
    try {
        return findUnit(root, wanted);
    } catch (const std::runtime_error&) {
        table.reject("exercise",
                     "names " + wanted + ", which is not in " + (root / "exercises").string() +
                         (isBundle(installation) ? ". If you were given a zip of your own, unpack that too" : ""));
    }
}

AssignedUnits findAssignedUnits(const Installation& installation, const std::string& name) {
    const fs::path file = fileOfAssignment(installation, name);
    const toml::table document = parseToml(file, "assignments");
    const Table table = withAnyKeys(document, file);
    const toml::array* entries = document["exercises"].as_array();
    if (entries == nullptr || !entries->is_array_of_tables()) table.reject("exercises", "is missing");

    AssignedUnits assigned{isBundle(installation) ? assignmentNameOf(table, file.parent_path()) : name, {}};
    for (const toml::node& entry : *entries) {
        assigned.units.push_back(unitOf(withAnyKeys(*entry.as_table(), file), installation, file.parent_path()));
    }
    return assigned;
}

} // namespace warpwise
