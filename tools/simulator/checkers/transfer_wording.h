// The findings that explain an access which came too early for a transfer.
#pragma once

#include "simulator/checkers/finding.h"

namespace warpwise::checkers {

Finding wordEarlyAccess(const machine::Launch& launch, const machine::Access& access, unsigned lane,
                        const machine::Transfer& transfer, bool transferWrites);

Finding wordMissingProxyFence(const machine::Launch& launch, const machine::Access& read, uint32_t offset,
                              machine::ThreadId writer, machine::LocationId writtenAt);

} // namespace warpwise::checkers
