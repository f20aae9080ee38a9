#include "classroom/time/time_zone.h"

#include <array>
#include <map>
#include <regex>

#include <fmt/format.h>

#include "base/text.h"
#include "classroom/spelling.h"
#include "classroom/time/icu.h"

namespace warpwise {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;

chrono::minutes offsetAt(const std::string& zone, chrono::seconds sinceEpoch) {
    const Calendar calendar = calendarIn(zone);
    UErrorCode status = U_ZERO_ERROR;
    ucal_setMillis(calendar.get(), static_cast<UDate>(sinceEpoch.count()) * 1000, &status);
    const chrono::milliseconds offset(ucal_get(calendar.get(), UCAL_ZONE_OFFSET, &status) +
                                      ucal_get(calendar.get(), UCAL_DST_OFFSET, &status));
    checkIcu(status);
    return chrono::duration_cast<chrono::minutes>(offset);
}

std::optional<chrono::minutes> offsetCalled(const std::string& name) {
    static const std::map<std::string, chrono::minutes> named = {
        {"z", 0h}, {"utc", 0h}, {"aoe", -12h}, {"anywhere on earth", -12h}};
    static const std::regex offset(R"((?:utc|gmt)? ?([+-])(0?\d|1[0-4]):?([0-5]\d)?)");
    const std::string lower = asciiLower(name);
    if (named.contains(lower)) return named.at(lower);
    std::smatch parts;
    if (!std::regex_match(lower, parts, offset) || lower.ends_with(':')) return std::nullopt;
    const chrono::minutes size(60 * std::stoi(parts[2]) + (parts[3].matched ? std::stoi(parts[3]) : 0));
    return parts[1] == "-" ? -size : size;
}

/// ICU knows an abbreviation only in the countries that use it. Its patterns stand for "EST", "ET", "Eastern Standard
/// Time" and "Eastern Time".
std::optional<Moment> inZoneAbbreviated(chrono::local_seconds clock, const std::string& name) {
    static const std::vector<std::pair<std::string, std::string>> styles = {
        {"en_US", "z"}, {"en_GB", "z"}, {"en_AU", "z"}, {"en_CA", "z"}, {"en_SG", "z"},    {"en_HK", "z"},
        {"en_ZA", "z"}, {"de", "z"},    {"ja", "z"},    {"en_US", "v"}, {"en_US", "zzzz"}, {"en_US", "vvvv"}};
    thread_local std::map<std::string, DateFormat> formats;
    const std::string text = textOf({chrono::floor<chrono::minutes>(clock), {}}) + " " + name;
    for (const auto& [locale, pattern] : styles) {
        std::string zone;
        const auto instant =
            formats.try_emplace(locale, locale).first->second.parse("y-M-d H:m " + pattern, text, &zone);
        if (!instant || !zoneWithId(zone)) continue;
        const auto offset = chrono::floor<chrono::minutes>(clock.time_since_epoch() - instant->time_since_epoch());
        if (offset == offsetAt(zone, instant->time_since_epoch())) return Moment{clock, offset, zone};
        throw UnclearDate(fmt::format("names {}, which the clocks in {} do not show on that day. Write the zone's "
                                      "name, such as {}, or an offset",
                                      name, zone, zone));
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> zoneWithId(const std::string& id) {
    static const std::map<std::string, std::string> ids = [] {
        std::map<std::string, std::string> all;
        UErrorCode status = U_ZERO_ERROR;
        const std::unique_ptr<UEnumeration, void (*)(UEnumeration*)> zones(ucal_openTimeZones(&status), uenum_close);
        while (const char* zone = uenum_next(zones.get(), nullptr, &status)) {
            // The short ones are traps: ICU's BST is Bangladesh.
            if (contains(zone, "/") || std::string_view(zone) == "UTC") all[asciiLower(zone)] = zone;
        }
        checkIcu(status);
        return all;
    }();
    const auto found = ids.find(asciiLower(replaceAll(trim(id), " ", "_")));
    return found == ids.end() ? std::nullopt : std::optional(found->second);
}

// An hour that the clocks repeat counts as its second time, and one that they skip as if they had not changed yet.
chrono::minutes offsetIn(const std::string& zone, chrono::local_seconds clock) {
    const chrono::minutes after = offsetAt(zone, clock.time_since_epoch() + 24h);
    return offsetAt(zone, clock.time_since_epoch() - after);
}

std::optional<Moment> inZone(chrono::local_seconds clock, const std::string& name) {
    if (const auto offset = offsetCalled(name)) return Moment{clock, offset};
    if (const auto zone = zoneWithId(asciiLower(name) == "gmt" ? "Etc/GMT" : name)) {
        return Moment{clock, offsetIn(*zone, clock), *zone};
    }
    if (asciiLower(name) == "ist")
        throw UnclearDate("names IST, which three zones share. Write one such as Asia/Kolkata");
    if (auto moment = inZoneAbbreviated(clock, name)) return moment;
    return inZoneAbbreviated(clock, name + " Time");
}

std::string localZone() {
    std::array<char16_t, 128> id{};
    UErrorCode status = U_ZERO_ERROR;
    ucal_getDefaultTimeZone(id.data(), id.size() - 1, &status);
    return toUtf8(id.data());
}

} // namespace warpwise
