#include "grader/nvcc_plan.h"

#include <algorithm>
#include <array>

#include "base/shell_words.h"
#include "base/text.h"

namespace warpwise {
namespace {

constexpr std::string_view prompt = "#$ ";

const std::map<std::string, Pass::Kind> kinds = {
    {"-E", Pass::Kind::preprocessor}, {"cudafe++", Pass::Kind::frontEnd}, {"cicc", Pass::Kind::frontEnd},
    {"ptxas", Pass::Kind::backEnd},   {"fatbinary", Pass::Kind::backEnd}, {"-c", Pass::Kind::hostCompiler},
};

constexpr std::array<std::string_view, 4> shapes = {
    "-E cicc",
    "-E cicc ptxas",
    "-E cudafe++ -E cicc fatbinary -c",
    "-E cudafe++ -E cicc ptxas fatbinary -c",
};

/// A program of the toolkit goes by its name, and the host's compiler by what it is asked to do.
std::string nameOf(const std::string& line) {
    const std::vector<std::string> words = shellWords(line);
    std::string program = words.empty() ? "" : fs::path(words[0]).filename().string();
    if (kinds.contains(program)) return program;
    const auto mode = std::ranges::find_if(words, [](const std::string& word) { return word == "-E" || word == "-c"; });
    return mode != words.end() ? *mode : "";
}

} // namespace

std::string Pass::fileAfter(const std::string& option) const {
    const std::string opening = " " + option + " \"";
    const std::size_t at = line.rfind(opening);
    if (at == std::string::npos) return "";
    const std::size_t start = at + opening.size();
    return line.substr(start, line.find('"', start) - start);
}

std::optional<NvccPlan> readPlan(const std::string& listing) {
    NvccPlan plan;
    std::vector<std::string> shape;
    for (std::string line : linesOf(listing)) {
        if (!line.starts_with(prompt)) return std::nullopt;
        line.erase(0, prompt.size());
        const std::size_t end = line.find_first_of("= /\"");
        if (end != std::string::npos && line[end] == '=') {
            if (!shape.empty()) return std::nullopt;
            plan.variables[line.substr(0, end)] = line.substr(end + 1);
            continue;
        }
        const auto kind = kinds.find(shape.emplace_back(nameOf(line)));
        if (kind == kinds.end()) return std::nullopt;
        plan.passes.push_back({kind->second, trim(line)});
    }
    return std::ranges::count(shapes, join(shape, " ")) > 0 ? std::optional(std::move(plan)) : std::nullopt;
}

} // namespace warpwise
