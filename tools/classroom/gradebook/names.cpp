#include "classroom/gradebook/names.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr std::size_t longestName = 200;

constexpr std::array wordsForGroup = {"group", "gruppe", "gruppo", "grupo", "groep", "team", "equipe", "equipo"};

std::vector<std::string> sortedWords(const std::string& name) {
    std::vector<std::string> words = foldedWords(name.substr(0, longestName));
    std::ranges::sort(words);
    return words;
}

bool isRotationOf(const std::string& runTogether, const std::string& name) {
    return std::ranges::count(rotationsOf(name), folded(runTogether)) > 0;
}

std::size_t editDistance(const std::string& one, const std::string& other) {
    std::vector<std::size_t> row(other.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : one) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t best =
                std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == other[i - 1] ? 0 : 1)});
            diagonal = std::exchange(row[i], best);
        }
    }
    return row.back();
}

} // namespace

std::vector<std::string> rotationsOf(const std::string& name) {
    std::vector<std::string> words = foldedWords(name.substr(0, longestName));
    std::vector<std::string> rotations;
    for (std::size_t turn = 0; turn < words.size(); ++turn) {
        rotations.push_back(join(words, ""));
        std::ranges::rotate(words, words.begin() + 1);
    }
    return rotations;
}

bool isSameName(const std::string& one, const std::string& other) {
    return isRotationOf(one, other) || isRotationOf(other, one) ||
           (!folded(one).empty() && sortedWords(one) == sortedWords(other));
}

bool isShortFor(const std::string& shorter, const std::string& longer) {
    const std::vector<std::string> words = sortedWords(shorter);
    return words.size() > 1 && std::ranges::includes(sortedWords(longer), words);
}

bool canBeNameOf(const std::string& sent, const std::string& listed) {
    if (isSameName(sent, listed) || isShortFor(sent, listed)) return true;
    const std::string whole = folded(sent);
    std::vector<std::string> words = sortedWords(listed);
    if (words.size() == 1) return whole.starts_with(words[0]) || whole.ends_with(words[0]);
    std::erase_if(words, [](const std::string& word) { return word.size() == 1; }); // Initials.
    return words.size() > 1 &&
           std::ranges::all_of(words, [&](const std::string& word) { return contains(whole, word); });
}

bool looksLike(const std::string& one, const std::string& other) {
    const std::string whole = folded(other.substr(0, longestName));
    const auto isShared = [&](const std::string& word) {
        if (std::ranges::count(sortedWords(other), word) > 0) return word.size() > 1;
        return word.size() > 2 && !isDigits(word) && (whole.starts_with(word) || whole.ends_with(word));
    };
    const auto isNear = [&](const std::string& rotation) {
        return editDistance(rotation, whole) <= std::min<std::size_t>(whole.size() / 4, 2);
    };
    return std::ranges::any_of(sortedWords(one), isShared) || std::ranges::any_of(rotationsOf(one), isNear);
}

bool looksLikeGroup(const std::string& name) {
    const std::string whole = folded(name);
    return std::ranges::any_of(wordsForGroup, [&](const char* word) { return contains(whole, word); });
}

std::string bareGroupName(const std::string& name) {
    const std::string whole = folded(name);
    for (const std::string_view word : wordsForGroup) {
        if (whole.starts_with(word) && whole != word) return plainId(whole.substr(word.size()));
    }
    return plainId(whole);
}

std::string plainId(const std::string& id) {
    return isDigits(id) ? id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)) : asciiLower(id);
}

std::string mailboxOf(const std::string& id) {
    return plainId(id.substr(0, id.find('@')));
}

} // namespace warpwise
