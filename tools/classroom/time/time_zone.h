// Time zones, by their IANA ids: "America/New_York".
#pragma once

#include "classroom/time/moment.h"

namespace warpwise {

/// The clock's time in the zone that `name` stands for: an id, an offset, "UTC", "EST" or "Eastern Time". Nothing if it
/// is none. Throws UnclearDate for an abbreviation that is not in force on that day, or that several zones share.
std::optional<Moment> inZone(std::chrono::local_seconds clock, const std::string& name);

/// The id as IANA spells it, whatever its letter case. Nothing if there is no such zone.
std::optional<std::string> zoneWithId(const std::string& id);

std::chrono::minutes offsetIn(const std::string& zone, std::chrono::local_seconds clock);

/// The zone that this computer is set to.
std::string localZone();

} // namespace warpwise
