// Due dates, and the times at which work came in.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace warpwise {

/// A time as a clock on the wall shows it. Some platforms name no zone.
struct Moment {
    std::chrono::local_seconds clock;
    std::optional<std::chrono::minutes> offsetFromUtc;
};

/// Reads "2027-01-15 23:59", and ISO 8601's forms with seconds, fractions and offsets. A bare date means its last
/// second.
std::optional<Moment> parseMoment(std::string_view text);

/// "2027-01-15 23:59", with seconds and an offset if it has any. parseMoment reads it back.
std::string textOf(const Moment& moment);

} // namespace warpwise
