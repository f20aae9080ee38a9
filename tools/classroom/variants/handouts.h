// The small zips that bring each student their variants.
#pragma once

#include "classroom/bundle/bundle.h"
#include "classroom/variants/draws.h"

namespace warpwise {

/// Writes a zip for each draw into the assignment's variants/, and a list of them. For a Moodle worksheet as the roster
/// it also packs them for upload as feedback files.
void writeHandouts(const Assignment& assignment, const Draws& draws, const Roster& roster,
                   const std::vector<const Draw*>& ofRows, VariantBundles& bundles);

} // namespace warpwise
