// The finding that explains a race.
#pragma once

#include "simulator/checkers/finding.h"

namespace warpwise::checkers {

Finding wordRace(const machine::Launch& launch, const Race& race);

} // namespace warpwise::checkers
