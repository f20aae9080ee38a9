#include "classroom/time/icu.h"

#include <array>
#include <stdexcept>

#include <unicode/ustring.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr UChar32 replacementCharacter = 0xFFFD;

UDateFormat* openFormat(const std::string& locale) {
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat* format =
        udat_open(UDAT_PATTERN, UDAT_PATTERN, (locale + "@calendar=gregorian").c_str(), u"UTC", -1, u"y", -1, &status);
    checkIcu(status);
    udat_setLenient(format, static_cast<UBool>(false));
    return format;
}

} // namespace

void checkIcu(UErrorCode status) {
    if (status > U_ZERO_ERROR) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
}

std::u16string toUtf16(const std::string& text) {
    std::u16string wide(text.size(), 0);
    int32_t length = 0;
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(wide.data(), std::ssize(wide), &length, text.data(), std::ssize(text), replacementCharacter,
                         nullptr, &status);
    wide.resize(length);
    return wide;
}

std::string toUtf8(std::u16string_view text) {
    return decoded({reinterpret_cast<const char*>(text.data()), text.size() * sizeof(char16_t)},
                   "UTF16_PlatformEndian");
}

Calendar calendarIn(const std::string& zone) {
    UErrorCode status = U_ZERO_ERROR;
    Calendar calendar(ucal_open(toUtf16(zone).c_str(), -1, "en", UCAL_GREGORIAN, &status), ucal_close);
    checkIcu(status);
    return calendar;
}

DateFormat::DateFormat(const std::string& locale) : format_(openFormat(locale), udat_close) {}

std::optional<std::chrono::sys_seconds> DateFormat::parse(const std::string& pattern, const std::string& text,
                                                          std::string* zone) {
    udat_applyPattern(format_.get(), static_cast<UBool>(false), toUtf16(pattern).c_str(), -1);
    const Calendar calendar = calendarIn("UTC");
    ucal_clear(calendar.get());
    ucal_setAttribute(calendar.get(), UCAL_LENIENT, 0);
    const std::u16string wide = toUtf16(text);
    int32_t end = 0;
    UErrorCode status = U_ZERO_ERROR;
    udat_parseCalendar(format_.get(), calendar.get(), wide.data(), std::ssize(wide), &end, &status);
    const UDate milliseconds = ucal_getMillis(calendar.get(), &status);
    if (status > U_ZERO_ERROR || end != std::ssize(wide)) return std::nullopt;
    if (zone != nullptr) {
        std::array<char16_t, 128> id{};
        ucal_getTimeZoneID(calendar.get(), id.data(), id.size() - 1, &status);
        *zone = toUtf8(id.data());
    }
    return std::chrono::sys_seconds(std::chrono::seconds(static_cast<long long>(milliseconds / 1000)));
}

std::string DateFormat::symbol(UDateFormatSymbolType type, int index) const {
    std::array<char16_t, 128> name{};
    UErrorCode status = U_ZERO_ERROR;
    udat_getSymbols(format_.get(), type, index, name.data(), name.size() - 1, &status);
    return toUtf8(name.data());
}

} // namespace warpwise
