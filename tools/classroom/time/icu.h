// What the files of this folder share of ICU's C API, whose ABI suits any C++ compiler.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include <unicode/udat.h>

namespace warpwise {

std::u16string toUtf16(const std::string& text);
std::string toUtf8(std::u16string_view text);

/// A strict reader of Gregorian dates in one language. A date that names no zone is taken for UTC.
class DateFormat {
public:
    explicit DateFormat(const std::string& locale);

    /// Nothing unless all of the text fits the pattern. `zone` gets the id of the zone that the text names.
    std::optional<std::chrono::sys_seconds> parse(const std::string& pattern, const std::string& text,
                                                  std::string* zone = nullptr);

    /// The language's name for a month, a weekday or a half of the day. Empty if there is none.
    std::string symbol(UDateFormatSymbolType type, int index) const;

private:
    std::unique_ptr<UDateFormat, void (*)(UDateFormat*)> format_;
};

using Calendar = std::unique_ptr<UCalendar, void (*)(UCalendar*)>;

Calendar calendarIn(const std::string& zone);

/// Throws std::runtime_error for a failure.
void checkIcu(UErrorCode status);

} // namespace warpwise
