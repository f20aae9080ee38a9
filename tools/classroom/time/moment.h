// Due dates, and the times at which work came in. ICU knows the calendars, the languages and the zones.
#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>

namespace warpwise {

/// A time as a clock on the wall shows it. Some platforms name no zone.
struct Moment {
    std::chrono::local_seconds clock;
    std::optional<std::chrono::minutes> offsetFromUtc;
    std::string zone = {};   ///< "America/New_York", if one was named. Then there is an offset too.
    bool isBareDate = false; ///< The clock shows the day's last second.
};

/// Its text continues the date's own: "could be ...".
struct UnclearDate : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Reads a date as people and platforms write it, in any language, with or without a time and a zone. Throws
/// UnclearDate unless it has exactly one meaning.
Moment readMoment(std::string_view text);

/// The same, with nothing in place of the exception.
std::optional<Moment> parseMoment(std::string_view text);

/// "2027-01-15 23:59", with seconds and a zone or an offset if it has any. readMoment reads it back.
std::string textOf(const Moment& moment);

} // namespace warpwise
