#include "classroom/authoring/mutation.h"

#include <algorithm>
#include <regex>

#include "base/text.h"

namespace warpwise {
namespace {

struct Rule {
    const char* pattern;
    const char* replacement;
};

// The solutions are formatted, so an operator has a space on each side.
constexpr Rule rules[] = {
    // Guards.
    {R"(\bif \(.*\) (\{|return;)$)", "if (true) $1"},
    {R"(\bif \(.*\) (\{|return;)$)", "if (false) $1"},
    {R"(\b[\w.\[\] +]+ [<>=]=? [\w.' -]+ && )", ""},
    {R"( && [\w.\[\] +]+ [<>=]=? [\w.' -]*[\w'])", ""},
    // Bounds.
    {" < ", " <= "},
    {" <= ", " < "},
    {" > ", " >= "},
    {" >= ", " > "},
    {" == ", " != "},
    // Operators.
    {R"( \+ )", " - "},
    {" - ", " + "},
    {R"( \* )", " + "},
    {" % ", " / "},
    {R"(\] \+= )", "] = "},
    {R"(\bmin\()", "max("},
    {"fmaxf", "fminf"},
    {"atomicMin", "atomicMax"},
    // Indices.
    {"threadIdx", "blockIdx"},
    {"blockIdx", "threadIdx"},
    {"blockDim", "gridDim"},
    {"gridDim", "blockDim"},
    {R"((Idx|Dim)\.[yz])", "$1.x"},
    // Constants.
    {R"(([ (\[<])0\b)", "$011"},
    {R"(([ (\[<])1\b)", "$012"},
    {R"(([ (\[<])2\b)", "$013"},
    {R"(\b16\b)", "8"},
    {R"(\b32\b)", "16"},
    {R"(\b255\b)", "254"},
    {"INT_MAX|-FLT_MAX", "0"},
};

std::string codeOf(const std::string& line) {
    return trim(line.substr(0, line.find("//")));
}

/// A call, a store or a barrier. No right answer needs CHECK_LAUNCH for its results.
bool canDrop(const std::string& code) {
    static const std::regex statement(R"((?!CHECK_LAUNCH|.*= de(fault|lete);)\w+(\(|<<<|\[|\+\+| \+?= ).*;)");
    return std::regex_match(code, statement);
}

bool isInString(const std::string& code, std::ptrdiff_t position) {
    return std::count(code.begin(), code.begin() + position, '"') % 2 == 1;
}

std::vector<std::string> variationsOf(const std::string& code) {
    static const std::vector<std::regex> patterns = [] {
        std::vector<std::regex> compiled;
        for (const Rule& rule : rules) compiled.emplace_back(rule.pattern);
        return compiled;
    }();
    std::vector<std::string> variations;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        for (std::sregex_iterator match(code.begin(), code.end(), patterns[i]); match != std::sregex_iterator();
             ++match) {
            if (isInString(code, match->position())) continue;
            variations.push_back(code.substr(0, match->position()) + match->format(rules[i].replacement) +
                                 match->suffix().str());
        }
    }
    return variations;
}

} // namespace

std::string withSpacedOperators(const std::string& source) {
    // The first alternative passes over strings, and over numbers such as 1e-5.
    static const std::regex piece(
        R"re(("(\\.|[^"\\])*"|\d\.?e[-+]\d)|([\w\])]) *(<=|>=|==|\+=|&&|[-+*%<>]) *(?=[\w(]))re");
    std::vector<std::string> lines = linesOf(source);
    for (std::string& line : lines) {
        if (trim(line).starts_with('#') || line.size() > 1000) continue;
        std::string spaced;
        std::string rest = replaceAll(line, "if(", "if (");
        for (std::smatch match; std::regex_search(rest, match, piece); rest = match.suffix())
            spaced += match.prefix().str() + match.format(match[1].matched ? "$&" : "$3 $4 ");
        line = spaced + rest;
    }
    return join(lines, "\n") + "\n";
}

std::vector<Mutant> mutantsOf(const std::string& solution, const std::string& skeleton) {
    std::vector<std::string> given = linesOf(skeleton);
    std::ranges::transform(given, given.begin(), codeOf);
    const std::vector<std::string> lines = linesOf(solution);
    std::vector<Mutant> mutants;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string code = codeOf(lines[i]);
        if (code.starts_with('#') || std::ranges::count(given, code) > 0) continue;
        const auto add = [&](const std::string& change, const std::string& line) {
            std::vector<std::string> changed = lines;
            changed[i] = line;
            mutants.push_back({static_cast<int>(i + 1), change, join(changed, "\n") + "\n"});
        };
        if (canDrop(code)) add("drop " + code, "");
        for (const std::string& variation : variationsOf(code)) add(variation, variation);
    }
    return mutants;
}

} // namespace warpwise
