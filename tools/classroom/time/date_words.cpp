#include "classroom/time/date_words.h"

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.h"
#include "classroom/spelling.h"
#include "classroom/time/icu.h"

namespace warpwise {
namespace {

using Words = std::vector<std::string>;

struct Meaning {
    std::string english; ///< Empty for a word that only joins the others.
    bool isWeekday = false;
};

using Vocabulary = std::map<Words, Meaning>;

constexpr std::size_t longestName = 4;

/// Folded, and with numbers apart from letters.
Words wordsOf(const std::string& text) {
    Words words;
    for (const std::string& word : foldedWords(text)) {
        for (std::size_t i = 0; i < word.size(); ++i) {
            if (i == 0 || isDigits(word.substr(i, 1)) != isDigits(word.substr(i - 1, 1))) words.emplace_back();
            words.back() += word[i];
        }
    }
    return words;
}

/// Where one word has two meanings, as Spanish "mar" has, the first that is added stays.
Vocabulary vocabularyOf(const std::string& locale) {
    static const Words joiners = wordsOf("at on by of the st nd rd th t o clock à de del las alle ore um uhr om h er "
                                         "kl klo г 年 月 日 時 时 分 년 월 일");
    static const DateFormat english("en_US");
    const DateFormat format(locale);
    Vocabulary vocabulary = {{{"am"}, {"AM"}},          {{"pm"}, {"PM"}},    {{"a", "m"}, {"AM"}},
                             {{"p", "m"}, {"PM"}},      {{"sept"}, {"Sep"}}, {{"tues"}, {"Tue", true}},
                             {{"thurs"}, {"Thu", true}}};
    for (const std::string& joiner : joiners) vocabulary[{joiner}] = {};
    const auto add = [&](UDateFormatSymbolType type, UDateFormatSymbolType englishType, int index) {
        const Words name = wordsOf(format.symbol(type, index));
        if (name.empty() || isDigits(name.front())) return;
        vocabulary.emplace(name, Meaning{english.symbol(englishType, index), englishType == UDAT_SHORT_WEEKDAYS});
    };
    for (const auto type : {UDAT_MONTHS, UDAT_STANDALONE_MONTHS, UDAT_SHORT_MONTHS, UDAT_STANDALONE_SHORT_MONTHS}) {
        for (int month = UCAL_JANUARY; month <= UCAL_DECEMBER; ++month) add(type, UDAT_SHORT_MONTHS, month);
    }
    for (const auto type : {UDAT_WEEKDAYS, UDAT_STANDALONE_WEEKDAYS, UDAT_SHORT_WEEKDAYS}) {
        for (int day = UCAL_SUNDAY; day <= UCAL_SATURDAY; ++day) add(type, UDAT_SHORT_WEEKDAYS, day);
    }
    for (const int half : {UCAL_AM, UCAL_PM}) add(UDAT_AM_PMS, UDAT_AM_PMS, half);
    return vocabulary;
}

const std::vector<Vocabulary>& vocabulariesOf(Languages languages) {
    static const std::vector<Vocabulary> english = {vocabularyOf("en_US")};
    if (languages == Languages::english) return english;
    static const std::vector<Vocabulary> all = [] {
        std::vector<Vocabulary> found;
        for (int i = 0; i < udat_countAvailable(); ++i) {
            const std::string locale = udat_getAvailable(i);
            const bool hasOwnNames = locale == "de_AT" || locale == "sr_Latn" || locale == "zh_Hant";
            if (!contains(locale, "_") || hasOwnNames) found.push_back(vocabularyOf(locale));
        }
        return found;
    }();
    return all;
}

std::optional<std::string> translated(const Words& words, const Vocabulary& vocabulary) {
    Words english;
    for (auto at = words.begin(); at != words.end();) {
        if (isDigits(*at)) {
            english.push_back(*at++);
            continue;
        }
        Words name(at, at + std::min<std::ptrdiff_t>(longestName, words.end() - at));
        while (!name.empty() && !vocabulary.contains(name)) name.pop_back();
        if (name.empty()) return std::nullopt;
        const Meaning& meaning = vocabulary.at(name);
        if (!meaning.english.empty())
            english.insert(meaning.isWeekday ? english.begin() : english.end(), meaning.english);
        at += std::ssize(name);
    }
    return join(english, " ");
}

} // namespace

std::set<std::string> inEnglish(const std::string& date, Languages languages) {
    const Words words = wordsOf(date);
    std::set<std::string> meanings;
    for (const Vocabulary& vocabulary : vocabulariesOf(languages)) {
        if (const auto english = translated(words, vocabulary)) meanings.insert(*english);
    }
    return meanings;
}

} // namespace warpwise
