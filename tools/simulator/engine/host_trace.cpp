#include "simulator/engine/host_trace.h"

#include <backtrace.h>
#include <link.h>
#include <unordered_map>

// libbacktrace would read the debug information of every library, which can take longer than the whole run. The
// user's code is in the program itself, so the linker's --wrap shows it that first object alone.
using ObjectVisitor = int (*)(dl_phdr_info*, size_t, void*);

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's
extern "C" int __real_dl_iterate_phdr(ObjectVisitor visit, void* data);

extern "C" int __wrap_dl_iterate_phdr(ObjectVisitor visit, void* data) {
    std::pair request(visit, data);
    const ObjectVisitor visitAndStop = [](dl_phdr_info* object, size_t size, void* wrapped) {
        const auto [original, itsData] = *static_cast<decltype(request)*>(wrapped);
        original(object, size, itsData);
        return 1;
    };
    __real_dl_iterate_phdr(visitAndStop, &request);
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace warpwise::engine {
namespace {

void ignoreError(void*, const char*, int) {} // without debug information, a finding has no host line

backtrace_state* state() {
    static backtrace_state* const shared = backtrace_create_state(nullptr, 1, ignoreError, nullptr);
    return shared;
}

machine::LocationId locate(uintptr_t address, machine::SourceMap& sources) {
    struct Search {
        machine::SourceMap& sources;
        machine::LocationId found = machine::noLocation;
    } search{sources};
    const auto visitInlinedFrame = [](void* data, uintptr_t, const char* file, int line, const char*) {
        auto& [map, found] = *static_cast<Search*>(data);
        if (file == nullptr || line <= 0 || map.authorOf(file) != machine::Author::user) return 0;
        found = map.intern(file, line);
        return 1;
    };
    backtrace_pcinfo(state(), address, visitInlinedFrame, ignoreError, &search);
    return search.found;
}

} // namespace

HostTrace HostTrace::capture() {
    HostTrace trace;
    const auto addFrame = [](void* data, uintptr_t address) {
        auto& self = *static_cast<HostTrace*>(data);
        self.frames_[self.count_++] = address;
        return self.count_ == self.frames_.size() ? 1 : 0;
    };
    backtrace_simple(state(), 0, addFrame, ignoreError, &trace);
    return trace;
}

machine::LocationId HostTrace::location(machine::SourceMap& sources) const {
    static auto& known = *new std::unordered_map<uintptr_t, machine::LocationId>(); // still needed during exit
    for (unsigned frame = 0; frame < count_; frame++) {
        const auto [entry, isNew] = known.try_emplace(frames_[frame]);
        if (isNew) entry->second = locate(frames_[frame], sources);
        if (entry->second != machine::noLocation) return entry->second;
    }
    return machine::noLocation;
}

} // namespace warpwise::engine
