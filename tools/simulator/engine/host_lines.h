// The lines of the host's code, from the program's debug information. It is read only once a message needs it.
#pragma once

#include "simulator/engine/host.h"

#include <unordered_map>

struct backtrace_state;

namespace warpwise::engine {

class HostLines {
public:
    HostLines(std::string program, machine::SourceMap& sources) : program_(std::move(program)), sources_(sources) {}

    // The innermost line of the user's own code, past the toolkit's wrappers.
    machine::LocationId locate(const HostTrace& trace);

private:
    machine::LocationId locate(uint32_t address);

    const std::string program_;
    machine::SourceMap& sources_;
    backtrace_state* state_ = nullptr; // which the library cannot free
    std::unordered_map<uint32_t, machine::LocationId> known_;
};

} // namespace warpwise::engine
