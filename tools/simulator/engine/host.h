// The program, as the engine sees it: another process, whose addresses it can never simply follow.
#pragma once

#include "simulator/machine/memory.h"
#include "simulator/protocol/messages.h"

#include <span>

namespace warpwise::engine {

using protocol::HostTrace;

// Once the program has ended, reads give nothing and the rest does nothing.
class Host : public machine::HostMemory {
public:
    // A bad address is the program's crash, which for a copy is worded as the copy's.
    virtual void read(uint64_t address, std::span<uint8_t> into, bool isCopy) = 0;
    virtual void write(uint64_t address, std::span<const uint8_t> bytes, bool isCopy) = 0;
    virtual protocol::HostBlock measure(uint64_t address) = 0;
    virtual void protect(uint64_t address, uint64_t bytes, int access) = 0;
    virtual void print(std::string_view text) = 0;
    virtual void callBack(const protocol::command::CallBack& function) = 0;
    // Gives its other threads a moment in which to make calls. False if it has none.
    virtual bool yield() = 0;
    // Whether it fills the memory that it shares beyond what was allocated, where no count of its own memory shows it.
    virtual bool hidesMemory() = 0;

    void refresh(machine::Region& mirror) final { read(mirror.base, {mirror.data, mirror.size}, true); }
};

} // namespace warpwise::engine
