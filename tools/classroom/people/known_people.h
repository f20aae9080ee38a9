// People as a file remembers them, so that a later download can be matched with them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "classroom/people/class_list.h"

namespace warpwise {

/// All that is known of who the member is. It has no participant id, since Moodle gives each assignment its own.
Enrolled personOf(const Member& member, Platform platform);

nlohmann::json jsonOfPerson(const Enrolled& person);
/// Throws nlohmann::json::exception.
Enrolled personInJson(const nlohmann::json& json);

} // namespace warpwise
