// A source is compared as the set of its k-grams: all runs of a few tokens. The order of its functions then does not
// matter, and one changed line spoils only the runs that cross it.
#include "classroom/copies/similarity.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/hash.h"
#include "base/source_text.h"
#include "base/text.h"

namespace warpwise {
namespace {

using Grams = std::set<std::uint64_t>;

constexpr std::size_t tokensInAGram = 10;
constexpr std::size_t mostTokens = 50'000;
/// About ten lines. An answer that adds less to its skeleton could be anybody's.
constexpr std::size_t fewestOwnGrams = 120;
constexpr std::size_t fewestUnusualGrams = 40;
/// Beyond the skeleton and the lesson. So much is not the same by chance, however many have it.
constexpr std::size_t gramsOfALongAnswer = 150;

bool isInWord(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || static_cast<unsigned char>(c) >= 128;
}

/// What a student cannot rename.
bool isFixedWord(const std::string& word) {
    static const std::set<std::string> words = {
        "auto",     "bool",     "break",   "case",      "char",     "continue", "do",     "double",
        "else",     "float",    "for",     "if",        "int",      "long",     "return", "short",
        "sizeof",   "struct",   "switch",  "unsigned",  "void",     "while",    "dim3",   "size_t",
        "blockDim", "blockIdx", "gridDim", "threadIdx", "template", "printf",   "min",    "max"};
    return words.contains(word) || word.starts_with("__") || word.starts_with("cuda") || word.starts_with("atomic");
}

struct Token {
    std::string text;
    bool isName = false;
};

/// Braces and `const` are left out, since they can come and go without a change of meaning.
std::vector<Token> tokensOf(const std::string& source) {
    std::string code;
    for (const std::string& line : linesOf(withoutComments(source)))
        code += contains(line, "#include") ? "\n" : line + "\n";
    std::vector<Token> tokens;
    for (std::size_t at = 0, end = 0; at < code.size() && tokens.size() < mostTokens; at = end) {
        const char first = code[at];
        const bool isNumber = std::isdigit(static_cast<unsigned char>(first)) != 0;
        end = at + 1;
        while (isInWord(first) && end < code.size() && (isInWord(code[end]) || (isNumber && code[end] == '.'))) ++end;
        if (first == '"') {
            while (end < code.size() && code[end] != '"' && code[end] != '\n') end += code[end] == '\\' ? 2 : 1;
            ++end;
        }
        const std::string text = isNumber ? "0" : first == '"' ? "\"" : code.substr(at, end - at);
        if (trim(text).empty() || text == "{" || text == "}" || text == "const" || text == "\\") continue;
        tokens.push_back({text, isInWord(first) && !isNumber && !isFixedWord(text)});
    }
    return tokens;
}

/// A name counts only as the place where it first stands in the run.
Grams gramsOf(const std::string& source) {
    const std::vector<Token> tokens = tokensOf(source);
    Grams grams;
    for (auto start = tokens.begin(); tokens.end() - start >= static_cast<std::ptrdiff_t>(tokensInAGram); ++start) {
        std::string run;
        for (auto token = start; token != start + tokensInAGram; ++token) {
            if (token->isName)
                run += static_cast<char>(1 + std::ranges::find(start, token, token->text, &Token::text) - start);
            else run += token->text + " ";
        }
        grams.insert(stableHash(run));
    }
    return grams;
}

Grams gramsOfAll(const std::vector<std::string>& sources) {
    Grams all;
    for (const std::string& source : std::set(sources.begin(), sources.end())) all.merge(gramsOf(source));
    return all;
}

Grams without(Grams grams, const Grams& others) {
    std::erase_if(grams, [&](std::uint64_t gram) { return others.contains(gram); });
    return grams;
}

class Sets {
public:
    explicit Sets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    std::size_t firstOf(std::size_t member) const {
        while (parents_[member] != member) member = parents_[member];
        return member;
    }
    void unite(std::size_t a, std::size_t b) {
        const auto [first, other] = std::minmax({firstOf(a), firstOf(b)});
        parents_[other] = first;
    }

private:
    std::vector<std::size_t> parents_;
};

/// Unites the answers that share most of what few others have.
void uniteByUnusualCode(Sets& sets, const std::vector<Grams>& ownGrams) {
    const std::size_t mostHolders = std::max<std::size_t>(6, ownGrams.size() / 50);
    std::map<std::uint64_t, std::vector<std::size_t>> holders;
    for (std::size_t i = 0; i < ownGrams.size(); ++i) {
        for (const std::uint64_t gram : ownGrams[i]) holders[gram].push_back(i);
    }
    std::vector<std::size_t> unusual(ownGrams.size());
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> shared;
    for (const auto& [gram, answers] : holders) {
        if (answers.size() > mostHolders) continue;
        for (auto one = answers.begin(); one != answers.end(); ++one) {
            ++unusual[*one];
            for (auto other = answers.begin(); other != one; ++other) ++shared[{*other, *one}];
        }
    }
    for (const auto& [pair, count] : shared) {
        const auto [less, more] = std::minmax({unusual[pair.first], unusual[pair.second]});
        const bool isMostOfBoth = count >= fewestUnusualGrams && 10 * count >= 7 * more;
        const bool isPadded = count >= 2 * fewestUnusualGrams && 10 * count >= 8 * less;
        if (isMostOfBoth || isPadded) sets.unite(pair.first, pair.second);
    }
}

} // namespace

std::vector<Likeness> likenessesAmong(const std::vector<std::string>& answers, const CommonGround& ground) {
    const Grams ofSkeletons = gramsOfAll(ground.skeletons);
    const Grams ofLessons = gramsOfAll(ground.lessons);
    const Grams ofSolutions = gramsOfAll(ground.solutions);
    std::set<Grams> solutions;
    for (const std::string& solution : ground.solutions)
        solutions.insert(without(without(gramsOf(solution), ofSkeletons), ofLessons));

    Sets sets(answers.size());
    std::map<Grams, std::size_t> firstToHave;
    std::set<std::size_t> likeASolution;
    std::vector<Grams> own(answers.size());
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const Grams added = without(gramsOf(answers[i]), ofSkeletons);
        if (added.size() < fewestOwnGrams) continue;
        const Grams written = without(added, ofLessons);
        own[i] = without(written, ofSolutions);
        if (written.size() < gramsOfALongAnswer) continue;
        sets.unite(i, firstToHave.emplace(written, i).first->second);
        if (solutions.contains(written)) likeASolution.insert(i);
    }
    uniteByUnusualCode(sets, own);

    std::vector<Likeness> found(answers.size());
    for (std::size_t i = 0; i < answers.size(); ++i) {
        found[sets.firstOf(i)].answers.push_back(i);
        found[sets.firstOf(i)].isLikeASolution |= likeASolution.contains(i);
    }
    std::erase_if(found, [](const Likeness& one) { return one.answers.size() < 2 && !one.isLikeASolution; });
    return found;
}

} // namespace warpwise
