// cudaDeviceProp, which is mostly the attributes under other names.
#pragma once

#include "simulator/machine/device.h"

#include <driver_types.h>

namespace warpwise::engine {

cudaDeviceProp propertiesOf(const machine::Device& simulated);

} // namespace warpwise::engine
