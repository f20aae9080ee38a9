// Notes where the host's code is. The engine finds the lines, if a message ever needs them.
#include "simulator/client/connection.h"

#include <link.h>
#include <unwind.h>

namespace warpwise::client {
namespace {

// The user's code is in the program itself, which is the first object that the loader lists.
struct ProgramInMemory {
    uintptr_t bias = 0;
    uintptr_t endOfCode = 0;
    uintptr_t end = 0;
};

ProgramInMemory findProgram() {
    ProgramInMemory program;
    const auto visitFirst = [](dl_phdr_info* object, size_t, void* data) {
        auto& [bias, endOfCode, end] = *static_cast<ProgramInMemory*>(data);
        bias = object->dlpi_addr;
        for (unsigned i = 0; i < object->dlpi_phnum; i++) {
            const auto& segment = object->dlpi_phdr[i];
            end = std::max<uintptr_t>(end, segment.p_vaddr + segment.p_memsz);
            if ((segment.p_flags & PF_X) != 0)
                endOfCode = std::max<uintptr_t>(endOfCode, segment.p_vaddr + segment.p_memsz);
        }
        return 1;
    };
    dl_iterate_phdr(visitFirst, &program);
    return program;
}

} // namespace

uint64_t addressInFile(const void* pointer) {
    static const ProgramInMemory program = findProgram();
    const uintptr_t address = reinterpret_cast<uintptr_t>(pointer) - program.bias;
    return address < program.end ? address : 0;
}

protocol::HostTrace captureTrace() {
    static const ProgramInMemory program = findProgram();
    struct Walk {
        protocol::HostTrace trace;
        size_t count = 0;
    } walk;
    const auto addFrame = [](_Unwind_Context* frame, void* data) {
        auto& [trace, count] = *static_cast<Walk*>(data);
        int isExact = 0; // otherwise it is the address after a call, which may belong to the next line
        const uintptr_t address = _Unwind_GetIPInfo(frame, &isExact) - program.bias;
        if (address > 1 && address < program.endOfCode) trace.frames[count++] = address - (isExact != 0 ? 0 : 1);
        return count == trace.frames.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
    };
    _Unwind_Backtrace(addFrame, &walk);
    return walk.trace;
}

} // namespace warpwise::client
