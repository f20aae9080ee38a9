// What is known of the host's own memory, which CUDA itself never checks.
#pragma once

#include "simulator/protocol/messages.h"

namespace warpwise::client {

protocol::HostBlock measureHostBlock(const void* pointer);

} // namespace warpwise::client
