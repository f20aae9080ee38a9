#include "simulator/engine/host_lines.h"

#include <backtrace.h>
#include <link.h>

// libbacktrace asks the loader where its own process has each file. The linker's --wrap tells it that there is only the
// program, and that it lies at 0, so that it goes by the addresses in the file.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the linker's
extern "C" int __wrap_dl_iterate_phdr(int (*visit)(dl_phdr_info*, size_t, void*), void* data) {
    dl_phdr_info program{};
    program.dlpi_name = "";
    return visit(&program, sizeof program, data);
}

namespace warpwise::engine {
namespace {

void ignoreError(void*, const char*, int) {} // without debug information, a finding has no host line

} // namespace

machine::LocationId HostLines::locate(uint32_t address) {
    struct Search {
        machine::SourceMap& sources;
        machine::LocationId found = machine::noLocation;
    } search{sources_};
    const auto visitInlinedFrame = [](void* data, uintptr_t, const char* file, int line, const char*) {
        auto& [map, found] = *static_cast<Search*>(data);
        if (file == nullptr || line <= 0 || map.authorOf(file) != ir::Author::user) return 0;
        found = map.intern(file, line);
        return 1;
    };
    if (state_ == nullptr) state_ = backtrace_create_state(program_.c_str(), 0, ignoreError, nullptr);
    backtrace_pcinfo(state_, address, visitInlinedFrame, ignoreError, &search);
    return search.found;
}

machine::LocationId HostLines::locate(const HostTrace& trace) {
    for (const uint32_t address : trace.frames) {
        if (address == 0) break;
        const auto [entry, isNew] = known_.try_emplace(address);
        if (isNew) entry->second = locate(address);
        if (entry->second != machine::noLocation) return entry->second;
    }
    return machine::noLocation;
}

} // namespace warpwise::engine
