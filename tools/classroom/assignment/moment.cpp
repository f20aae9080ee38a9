#include "classroom/assignment/moment.h"

#include <fmt/format.h>

#include "course/text.h"

namespace warpwise {
namespace {

namespace chrono = std::chrono;

constexpr std::string_view digits = "0123456789";

/// Takes pieces from the front of a text. One that is needed and missing spoils the whole.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    bool atEnd() const { return rest_.empty(); }
    bool isSpoilt() const { return isSpoilt_; }

    bool takeOneOf(std::string_view characters) {
        if (atEnd() || characters.find(rest_.front()) == std::string_view::npos) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void needOneOf(std::string_view characters) { isSpoilt_ |= !takeOneOf(characters); }

    int number(int width, int most) {
        int value = 0;
        for (int i = 0; i < width; ++i) {
            if (!atEnd()) value = value * 10 + (rest_.front() - '0');
            needOneOf(digits);
        }
        isSpoilt_ |= value > most;
        return value;
    }

private:
    std::string_view rest_;
    bool isSpoilt_ = false;
};

chrono::year_month_day dateFrom(Scanner& in) {
    const chrono::year year(in.number(4, 9999));
    in.needOneOf("-");
    const chrono::month month(in.number(2, 12));
    in.needOneOf("-");
    return {year, month, chrono::day(in.number(2, 31))};
}

chrono::seconds timeFrom(Scanner& in) {
    in.needOneOf("Tt ");
    chrono::seconds time = chrono::hours(in.number(2, 23));
    in.needOneOf(":");
    time += chrono::minutes(in.number(2, 59));
    if (!in.takeOneOf(":")) return time;
    time += chrono::seconds(in.number(2, 60));
    if (in.takeOneOf(".,")) {
        in.needOneOf(digits);
        while (in.takeOneOf(digits)) {
        }
    }
    return time;
}

chrono::minutes offsetFrom(Scanner& in) {
    in.takeOneOf(" ");
    if (in.takeOneOf("Zz")) return chrono::minutes(0);
    const bool isBehind = in.takeOneOf("-");
    if (!isBehind) in.needOneOf("+");
    chrono::minutes offset = chrono::hours(in.number(2, 23));
    if (in.takeOneOf(":") || !in.atEnd()) offset += chrono::minutes(in.number(2, 59));
    return isBehind ? -offset : offset;
}

} // namespace

std::optional<Moment> parseMoment(std::string_view text) {
    const std::string trimmed = trim(text);
    Scanner in(trimmed);
    const chrono::year_month_day date = dateFrom(in);
    const chrono::seconds time = in.atEnd() ? chrono::days(1) - chrono::seconds(1) : timeFrom(in);
    const auto offset = in.atEnd() ? std::nullopt : std::optional(offsetFrom(in));
    if (in.isSpoilt() || !in.atEnd() || !date.ok()) return std::nullopt;
    return Moment{chrono::local_days(date) + time, offset};
}

std::string textOf(const Moment& moment) {
    const chrono::local_days day = chrono::floor<chrono::days>(moment.clock);
    const chrono::year_month_day date(day);
    const chrono::hh_mm_ss time(moment.clock - day);
    std::string text =
        fmt::format("{:04}-{:02}-{:02} {:02}:{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                    static_cast<unsigned>(date.day()), time.hours().count(), time.minutes().count());
    if (time.seconds().count() != 0) text += fmt::format(":{:02}", time.seconds().count());
    if (!moment.offsetFromUtc) return text;
    const chrono::hh_mm_ss offset(*moment.offsetFromUtc);
    return text + fmt::format(" {}{:02}:{:02}", offset.is_negative() ? '-' : '+', offset.hours().count(),
                              offset.minutes().count());
}

} // namespace warpwise
