#include "classroom/variants/parameters.h"

#include <unistd.h>

#include <fmt/format.h>
#include <inja/inja.hpp>

#include "base/hash.h"
#include "classroom/assignment/typed_toml.h"
#include "classroom/authoring/recording.h"

namespace warpwise {
namespace {

using Json = nlohmann::json;

/// Each one that is drawn has its trials compiled.
constexpr std::size_t mostVariants = 200;

fs::path variantsFileOf(const Unit& unit) {
    return unit.solutionFolder() / "variants.toml";
}

Json jsonOfValue(const toml::node& node) {
    if (const toml::table* table = node.as_table()) {
        Json object = Json::object();
        for (const auto& [key, value] : *table) object[std::string(key.str())] = jsonOfValue(value);
        return object;
    }
    if (const toml::array* array = node.as_array()) {
        Json list = Json::array();
        for (const toml::node& value : *array) list.push_back(jsonOfValue(value));
        return list;
    }
    if (node.is_integer()) return node.value_or(0LL);
    if (node.is_floating_point()) return node.value_or(0.0);
    return node.is_boolean() ? Json(node.value_or(false)) : Json(node.value_or(std::string()));
}

struct Parameters {
    explicit Parameters(const Unit& unit) : file(variantsFileOf(unit)) {
        const toml::table document = parseTypedToml(file, "variants");
        const Table table(document, file, {"format", "places", "parameters"});
        places = table.list<std::string>("places");
        if (places.empty()) table.reject("places", "is missing");
        const toml::table* lists = document["parameters"].as_table();
        if (lists == nullptr || lists->empty()) table.reject("parameters", "is missing");

        for (const auto& [name, list] : *lists) {
            const Json values = jsonOfValue(list);
            if (!values.is_array() || values.size() < 2 ||
                std::set(values.begin(), values.end()).size() < values.size())
                table.reject("parameters", "must give " + std::string(name.str()) + " a list of different values");
            if (combinations.size() * values.size() > mostVariants)
                table.reject("parameters", fmt::format("makes more than {} variants", mostVariants));
            for (Json earlier : std::exchange(combinations, {})) {
                for (const Json& value : values) {
                    earlier[std::string(name.str())] = value;
                    combinations.push_back(earlier);
                }
            }
        }
    }

    std::string filledIn(const std::string& place, const Json& values) const {
        inja::Environment environment;
        environment.set_expression("@{", "}"); // Double braces mean something in C++, and in expected outputs.
        environment.set_line_statement("@@@");
        try {
            // inja takes that minus for a request to trim spaces, and would drop it.
            if (contains(place, "@{-")) throw std::runtime_error("it starts with a minus. For -k, write 0 - k.");
            return environment.render(place, values);
        } catch (const std::exception& problem) {
            throw std::runtime_error(
                fmt::format("{}: the place \"{}\" has a mistake: {}", file.string(), place, problem.what()));
        }
    }

    fs::path file;
    std::vector<std::string> places;
    std::vector<Json> combinations = {Json::object()};
};

/// Rewrites each place in one pass, so that no new text is taken for another place.
class Rewriter {
public:
    Rewriter(const Unit& unit, const Choices& choices) : parameters_(unit) {
        for (const std::string& place : parameters_.places) {
            changes_.push_back({parameters_.filledIn(place, parameters_.combinations.front()),
                                parameters_.filledIn(place, Json::parse(choices.json))});
        }
        std::ranges::stable_sort(changes_, std::greater{}, [](const Change& change) { return change.from.size(); });
    }

    std::string rewritten(std::string_view text) {
        if (text.find('\0') != std::string_view::npos) return std::string(text);
        std::string result;
        while (!text.empty()) {
            const auto change = std::ranges::find_if(
                changes_, [&](const Change& one) { return !one.from.empty() && text.starts_with(one.from); });
            const bool isPlace = change != changes_.end();
            result += isPlace ? change->to : text.substr(0, 1);
            text.remove_prefix(isPlace ? change->from.size() : 1);
            if (isPlace) change->wasFound = true;
        }
        return result;
    }

    /// A lesson keeps its own text, and only its section on the exercise changes. Any other page is all statement.
    std::string rewrittenPage(const std::string& page) {
        const std::size_t start = page.find("\n## Exercise");
        if (start == std::string::npos) return rewritten(page);
        const std::size_t end = std::min(page.find("\n## ", start + 1), page.size());
        return page.substr(0, start) + rewritten(page.substr(start, end - start)) + page.substr(end);
    }

    void requireAllFound() const {
        const auto missing = std::ranges::find(changes_, false, &Change::wasFound);
        if (missing == changes_.end()) return;
        throw std::runtime_error(
            fmt::format("{}: with each parameter's first value, a place reads \"{}\". That is nowhere "
                        "in the statement, the exercise or its solution.",
                        parameters_.file.string(), missing->from));
    }

private:
    struct Change {
        std::string from;
        std::string to;
        bool wasFound = false;
    };

    Parameters parameters_;
    std::vector<Change> changes_;
};

/// By their paths from the course's top. The student's files are the skeletons, and a lab's results are left out.
std::map<std::string, std::string> filesOfVariant(const Unit& unit, const Choices& choices) {
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    const std::vector<std::string> own = exercise.studentsFiles();
    const auto pathOf = [&](const fs::path& file) { return file.lexically_relative(unit.root).string(); };
    Rewriter rewriter(unit, choices);
    std::map<std::string, std::string> files;
    const auto take = [&](const fs::path& file) {
        const std::string path = pathOf(file);
        const bool isCase = exercise.lab && contains(path, "/cases/");
        if (isCase && (contains(path, "/expected/") || file.filename() == "needs-kernels")) return;
        const std::string name = file.lexically_relative(unit.exerciseFolder());
        const bool isData =
            isCase ? file.filename() != "args" : exercise.lab && std::ranges::count(exercise.lab->data, name) > 0;
        files[path] = isData ? readFile(file) : rewriter.rewritten(readFile(file));
    };

    for (const std::string& name : namesUnder(unit.lessonFolder())) {
        const std::string text = readFile(unit.lessonFolder() / name);
        files[pathOf(unit.lessonFolder() / name)] = name == "README.md" ? rewriter.rewrittenPage(text) : text;
    }
    for (const std::string& name : namesUnder(unit.exerciseFolder())) {
        if (std::ranges::count(own, name) == 0) take(unit.exerciseFolder() / name);
    }
    for (const std::string& name : own) {
        const fs::path skeleton = exercise.skeleton.parent_path() / name;
        take(skeleton);
        files[pathOf(unit.exerciseFolder() / name)] = files.at(pathOf(skeleton));
    }
    for (const std::string& name : namesUnder(unit.solutionFolder())) {
        const bool isSource = !contains(name, "/") && name != "variants.toml" && name != "README.md";
        if (isSource || name.starts_with("hidden/")) take(unit.solutionFolder() / name);
    }
    rewriter.requireAllFound();
    return files;
}

} // namespace

std::string Choices::id() const {
    return fmt::format("{:016x}", stableHash(json));
}

std::string Choices::words() const {
    const Json values = Json::parse(json);
    std::vector<std::string> parts;
    for (const auto& [name, value] : values.items()) {
        const Json& shown = value.is_object() && value.contains("name") ? value.at("name") : value;
        parts.push_back(name + " = " + (shown.is_string() ? shown.get<std::string>() : shown.dump()));
    }
    return join(parts, ", ");
}

bool hasVariants(const Unit& unit) {
    return fs::exists(variantsFileOf(unit));
}

bool varies(const Assignment& assignment, const AssignedExercise& exercise) {
    return assignment.variants != Varying::nobody && hasVariants(exercise.unit);
}

std::vector<Choices> variantsOf(const Unit& unit) {
    const Parameters parameters(unit);
    std::vector<Choices> all;
    all.reserve(parameters.combinations.size());
    for (const Json& values : parameters.combinations) all.push_back({values.dump()});
    return all;
}

Unit variantIn(const fs::path& store, const Unit& unit, const Choices& choices) {
    return {store / unit.name / choices.id(), unit.name};
}

Unit makeVariant(const Installation& installation, const fs::path& store, const Unit& unit, const Choices& choices) {
    Unit variant = variantIn(store, unit, choices);
    const std::map<std::string, std::string> files = filesOfVariant(unit, choices);
    std::uint64_t hash = 0;
    for (const auto& [path, bytes] : files) hash = stableHash(bytes, stableHash(path, hash));
    const std::string stamp = std::to_string(hash);
    if (fs::exists(variant.root / "made-from") && readFile(variant.root / "made-from") == stamp) return variant;

    const Unit draft{fmt::format("{}.{}", variant.root.string(), getpid()), unit.name};
    fs::remove_all(draft.root);
    for (const auto& [path, bytes] : files) {
        fs::create_directories((draft.root / path).parent_path());
        writeFile(draft.root / path, bytes);
    }
    try {
        recordNewCases(installation, draft);
    } catch (const std::runtime_error& problem) {
        fs::remove_all(draft.root);
        throw std::runtime_error(
            fmt::format("In the variant of {} with {}: {}", unit.label(), choices.words(), problem.what()));
    }
    writeFile(draft.root / "made-from", stamp);
    fs::remove_all(variant.root);
    fs::rename(draft.root, variant.root);
    return variant;
}

} // namespace warpwise
