// A call's arguments and results may themselves lie in pinned or managed memory, which the engine has at hand.
#include "simulator/engine/api/api.h"

namespace warpwise::engine {
namespace {

uint8_t* sharedBytesAt(Runtime& runtime, uint64_t address, size_t bytes) {
    require(address != 0);
    const machine::Region* region =
        machine::address::isGlobal(address) ? runtime.device.memory.nearest(address) : nullptr;
    const bool isShared = region != nullptr && region->isOnHost() && !region->released && region->holds(address, bytes);
    return isShared ? region->data + (address - region->base) : nullptr;
}

} // namespace

void readFromHost(Runtime& runtime, uint64_t address, std::span<uint8_t> into) {
    if (const uint8_t* shared = sharedBytesAt(runtime, address, into.size()))
        std::memcpy(into.data(), shared, into.size());
    else runtime.host.read(address, into, false);
}

void writeToHost(Runtime& runtime, uint64_t address, std::span<const uint8_t> bytes) {
    if (uint8_t* shared = sharedBytesAt(runtime, address, bytes.size()))
        std::memcpy(shared, bytes.data(), bytes.size());
    else runtime.host.write(address, bytes, false);
}

} // namespace warpwise::engine
