#include "classroom/assignment/lateness.h"

#include <algorithm>

#include <fmt/format.h>

#include "classroom/time/time_zone.h"

namespace warpwise {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;

/// The offsets that a clock without a zone may have, when it is compared with a time that has one.
std::vector<chrono::minutes> offsetsFor(chrono::local_seconds clock, const Moment& other,
                                        chrono::minutes othersOffset) {
    const chrono::minutes local = offsetIn(localZone(), clock);
    if (!other.zone.empty()) {
        // A server is set to UTC wherever its users are.
        const chrono::minutes named = offsetIn(other.zone, clock);
        return {named, local == 0h ? named : local};
    }
    // UTC and "anywhere on Earth" say nothing of where a class is.
    if (othersOffset == 0h || othersOffset == -12h) return {-12h, 14h};
    return {othersOffset, local};
}

std::vector<chrono::seconds> instantsOf(const Moment& moment, const Moment& other, const Assignment& assignment) {
    std::vector<chrono::minutes> offsets = {0h};
    if (moment.offsetFromUtc) {
        offsets = {*moment.offsetFromUtc};
    } else if (!assignment.timeZone.empty()) {
        offsets = {offsetIn(assignment.timeZone, moment.clock)};
    } else if (other.offsetFromUtc) {
        offsets = offsetsFor(moment.clock, other, *other.offsetFromUtc);
    }
    std::vector<chrono::seconds> instants;
    instants.reserve(offsets.size());
    for (const chrono::minutes offset : offsets) instants.push_back(moment.clock.time_since_epoch() - offset);
    return instants;
}

} // namespace

DaysLate daysLate(const Assignment& assignment, const Moment& due, const Moment& submitted) {
    const auto daysIn = [&](chrono::seconds delay) {
        return std::max(0, static_cast<int>(chrono::ceil<chrono::days>(delay - assignment.late.grace).count()));
    };
    const auto [firstDue, lastDue] = std::ranges::minmax(instantsOf(due, submitted, assignment));
    const auto [first, last] = std::ranges::minmax(instantsOf(submitted, due, assignment));
    DaysLate days{daysIn(first - lastDue), daysIn(last - firstDue)};
    if (days.least != days.most) {
        days.doubt = fmt::format("It came at {} and was due at {}, and only one of these names a zone. Add the class's "
                                 "to assignment.toml, as in time_zone = \"America/New_York\".",
                                 textOf(submitted), textOf(due));
    } else if (submitted.isBareDate) {
        days.least = daysIn(first - lastDue - (24h - 1s));
        days.doubt = fmt::format("It came on {:.10}, but the time of day is not given.", textOf(submitted));
    }
    return days;
}

} // namespace warpwise
