// The calls that nvcc adds to a program, to register its device code as it starts; and the grader's own.
#include "simulator/engine/api/api.h"

#include <algorithm>
#include <fstream>

using namespace warpwise;
using namespace warpwise::engine;

namespace {

Modules::Module& moduleOf(void** handle) {
    return *reinterpret_cast<Modules::Module*>(handle);
}

struct ManagedVariable {
    void** hostPointer;
    std::string name;
};

std::vector<ManagedVariable>& unplacedVariables() {
    static std::vector<ManagedVariable> variables;
    return variables;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's
EXPORTED void** __cudaRegisterFatBinary(void* wrapper) {
    Runtime& runtime = Runtime::instance();
    if (runtime.settings.ptxPath.empty()) return reinterpret_cast<void**>(&runtime.modules.addFatBinary(wrapper));
    std::string& text = *new std::string(); // still needed during exit
    std::getline(std::ifstream(runtime.settings.ptxPath), text, '\0');
    return reinterpret_cast<void**>(&runtime.modules.addPtx(text));
}

EXPORTED void __cudaRegisterFunction(void** handle, const char* hostFunction, char*, const char* name, int, uint3*,
                                     uint3*, dim3*, dim3*, int*) {
    Runtime::instance().modules.addSymbol(moduleOf(handle), hostFunction, name);
}

EXPORTED void __cudaRegisterVar(void** handle, char* hostVariable, char*, const char* name, int, size_t size, int,
                                int) {
    Runtime::instance().modules.addSymbol(moduleOf(handle), hostVariable, name);
    const auto start = reinterpret_cast<uint64_t>(hostVariable);
    Runtime::instance().device.hostStandIns[start] = start + size;
}

EXPORTED void __cudaRegisterManagedVar(void** handle, void** hostPointer, char*, const char* name, int, size_t, int,
                                       int) {
    moduleOf(handle).managedVariables.emplace_back(name);
    unplacedVariables().push_back({hostPointer, name});
}

EXPORTED void __cudaRegisterFatBinaryEnd(void** handle) {
    call(__func__, [&](Runtime& runtime) {
        for (const auto& [hostPointer, name] : unplacedVariables()) {
            machine::Region* region = runtime.modules.imageOf(moduleOf(handle)).variable(name);
            if (region == nullptr) continue;
            *hostPointer = region->data;
            runtime.modules.addSymbol(moduleOf(handle), region->data, name.c_str());
            runtime.guard.watch(*region);
        }
        unplacedVariables().clear();
    });
}

EXPORTED char __cudaInitModule(void**) {
    return 1;
}

// The module stays: work may still be queued, and it runs at the very end.
EXPORTED void __cudaUnregisterFatBinary(void**) {}
// NOLINTEND(bugprone-reserved-identifier)

EXPORTED void warpwiseUnsupported(const char* name) {
    call(
        "__unsupported",
        [&](Runtime& runtime) {
            runtime.stopProgram({checkers::Kind::unsupported,
                                 "not simulated",
                                 "The program calls " + std::string(name) + ", which the simulator does not have.",
                                 "This is no verdict on your program. It may run on a GPU.",
                                 {runtime.here()}});
        },
        AfterFault::works);
}

// A trial fills its outputs with junk of its own, which a picture should show as unwritten.
EXPORTED void warpwiseNoteJunk(const void* pointer) {
    call("__noteJunk", [&](Runtime& runtime) {
        machine::Region* region = runtime.device.memory.nearest(reinterpret_cast<uint64_t>(pointer));
        if (region != nullptr && runtime.settings.traces) region->forgetWrites();
    });
}

EXPORTED void warpwiseNameBuffer(const void* pointer, const char* name, size_t elementSize) {
    call("__nameBuffer", [&](Runtime& runtime) {
        machine::Region* region = runtime.device.memory.nearest(reinterpret_cast<uint64_t>(pointer));
        if (region != nullptr) region->description = {name, elementSize, {}};
    });
}

EXPORTED void warpwiseNoteReturn() {
    call("__noteReturn", [](Runtime& runtime) {
        const Queue& queue = runtime.queue;
        const auto isUnfinished = [&](const Work& work) { return work.isKernel && !queue.isKnownToHost(work); };
        runtime.log.returned(std::ranges::count_if(queue.pending(), isUnfinished) +
                             std::ranges::count_if(queue.recent(), isUnfinished));
    });
}
