#include "classroom/time/moment.h"

#include <algorithm>
#include <map>
#include <regex>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "classroom/spelling.h"
#include "classroom/time/date_words.h"
#include "classroom/time/icu.h"
#include "classroom/time/time_zone.h"

namespace warpwise {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;

constexpr std::size_t longestDate = 200;
constexpr std::size_t mostWordsInAZone = 4;

struct Pattern {
    std::string text; ///< In ICU's letters.
    bool isBareDate;
};

std::vector<Pattern> patternsOf(const std::vector<std::string>& dates) {
    std::vector<Pattern> patterns;
    for (const std::string weekday : {"", "EEE "}) {
        for (const std::string& date : dates) {
            patterns.push_back({weekday + date, true});
            for (const char* time : {"H mm", "H mm ss", "h a", "h mm a", "h mm ss a", "a h mm"}) {
                patterns.push_back({fmt::format("{}{} {}", weekday, date, time), false});
                if (contains(date, "MMM")) patterns.push_back({fmt::format("{}{} {}", weekday, time, date), false});
            }
        }
    }
    return patterns;
}

/// Every date that the text could be. Each pattern is tried, so that no order of day and month wins by coming first.
std::map<chrono::local_seconds, Moment> readingsOf(const std::string& text, Languages languages) {
    static const auto usual =
        patternsOf({"yyyy M d", "d M yyyy", "M d yyyy", "d MMM yyyy", "MMM d yyyy", "yyyy MMM d"});
    static const auto withShortYear = patternsOf({"yy M d", "d M yy", "M d yy"});
    static const std::regex shortYear(R"(^\d\d?([-/.])\d\d?\1\d\d\b)");
    thread_local DateFormat format("en_US");

    std::map<chrono::local_seconds, Moment> readings;
    for (const std::string& english : inEnglish(text, languages)) {
        for (const Pattern& pattern : std::regex_search(text, shortYear) ? withShortYear : usual) {
            if (std::ranges::count(pattern.text, ' ') != std::ranges::count(english, ' ')) continue;
            const auto instant = format.parse(pattern.text, english);
            if (!instant) continue;
            const chrono::sys_days day = chrono::floor<chrono::days>(*instant);
            const chrono::year year = chrono::year_month_day(day).year();
            const std::string weekday =
                format.symbol(UDAT_SHORT_WEEKDAYS, UCAL_SUNDAY + static_cast<int>(chrono::weekday(day).c_encoding()));
            if (year < 1970y || year > 2200y || (pattern.text.starts_with("EEE") && !english.starts_with(weekday)))
                continue;
            const chrono::local_seconds clock(instant->time_since_epoch() + (pattern.isBareDate ? 24h - 1s : 0s));
            readings[clock] = {clock, {}, "", pattern.isBareDate};
        }
    }
    return readings;
}

/// Each way to cut the text into a date and a zone, which may be empty.
std::vector<std::pair<std::string, std::string>> cutsOf(const std::string& text) {
    // A sign starts an offset only after a time or a space, since the parts of a date have hyphens between them too.
    static const std::regex withOffset(R"((.*?(?::\d\d|[ap]m| )) ?((?:utc|gmt) ?[+-][\d:]+|[+-][\d:]+|z))",
                                       std::regex::icase);
    if (std::smatch parts; std::regex_match(text, parts, withOffset)) return {{parts[1], parts[2]}};
    const std::vector<std::string> words = split(text, ' ');
    std::vector<std::pair<std::string, std::string>> cuts;
    for (std::size_t count = 0; count <= mostWordsInAZone && count < words.size(); ++count) {
        const auto cut = words.end() - static_cast<long>(count);
        if (count > 0 && cut->find_first_of("0123456789") == 0) break;
        cuts.emplace_back(join({words.begin(), cut}, " "), join({cut, words.end()}, " "));
    }
    return cuts;
}

std::string tidied(std::string_view text) {
    static const std::vector<std::pair<std::regex, std::string>> changes = {
        {std::regex("(\u00A0|\u202F|[\\s()\\[\\]])+"), " "},
        {std::regex("\u2212"), "-"},
        {std::regex(R"((:\d\d:\d\d)[.,]\d+)"), "$1"},
        {std::regex(R"((12(:00)? ?)?\bnoon\b)", std::regex::icase), "12 pm"}};
    std::string result(text);
    for (const auto& [pattern, replacement] : changes) result = std::regex_replace(result, pattern, replacement);
    return trim(result);
}

} // namespace

Moment readMoment(std::string_view text) {
    const std::string date = text.size() <= longestDate ? tidied(text) : "";
    if (contains(asciiLower(date), "midnight")) throw UnclearDate("could be that day's start or its end. Write 23:59");
    std::string unknownZone;
    for (const Languages languages : {Languages::english, Languages::all}) {
        for (const auto& [head, zone] : cutsOf(date)) {
            const auto readings = readingsOf(head, languages);
            if (readings.empty()) continue;
            const Moment& first = readings.begin()->second;
            std::optional<Moment> moment = zone.empty() ? first : inZone(first.clock, zone);
            if (!moment) {
                if (unknownZone.empty()) unknownZone = zone;
                continue;
            }
            if (readings.size() > 1) {
                throw UnclearDate(fmt::format("could be {:.10} or {:.10}. Write it in that form", textOf(first),
                                              textOf(readings.rbegin()->second)));
            }
            moment->isBareDate = first.isBareDate;
            return *moment;
        }
    }
    if (!unknownZone.empty()) {
        throw UnclearDate("ends in " + unknownZone + ", which is no time of day, and no zone such as America/New_York");
    }
    throw UnclearDate("is no day of the calendar. Write one with its year, such as 2027-01-15 or Fri Jan 15 2027 5pm");
}

std::optional<Moment> parseMoment(std::string_view text) {
    try {
        return readMoment(text);
    } catch (const UnclearDate&) {
        return std::nullopt;
    }
}

std::string textOf(const Moment& moment) {
    const chrono::local_days day = chrono::floor<chrono::days>(moment.clock);
    const chrono::year_month_day date(day);
    const chrono::hh_mm_ss time(moment.clock - day);
    std::string text =
        fmt::format("{:04}-{:02}-{:02} {:02}:{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                    static_cast<unsigned>(date.day()), time.hours().count(), time.minutes().count());
    if (time.seconds().count() != 0) text += fmt::format(":{:02}", time.seconds().count());
    if (!moment.zone.empty()) return text + " " + moment.zone;
    if (!moment.offsetFromUtc) return text;
    const chrono::hh_mm_ss offset(*moment.offsetFromUtc);
    return text + fmt::format(" {}{:02}:{:02}", offset.is_negative() ? '-' : '+', offset.hours().count(),
                              offset.minutes().count());
}

} // namespace warpwise
