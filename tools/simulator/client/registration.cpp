// The calls that nvcc adds to a program, to register its device code as it starts; and the grader's own.
#include "simulator/client/connection.h"

using namespace warpwise::client;

namespace {

// The layout that nvcc gives an embedded binary.
struct FatBinaryWrapper {
    uint32_t magic, version;
    const char* data;
};
struct FatBinaryHeader {
    uint32_t magic;
    uint16_t version, headerSize;
    uint64_t size;
};
struct EntryHeader {
    uint16_t kind, version;
    uint32_t headerSize;
    uint64_t size;
};

std::string_view findPtx(const FatBinaryWrapper& wrapper) {
    constexpr uint32_t fatBinaryMagic = 0xba55ed50;
    constexpr uint16_t ptxKind = 1;
    const auto& header = *reinterpret_cast<const FatBinaryHeader*>(wrapper.data);
    if (header.magic != fatBinaryMagic) return {};
    for (uint64_t offset = header.headerSize; offset < header.headerSize + header.size;) {
        const auto& entry = *reinterpret_cast<const EntryHeader*>(wrapper.data + offset);
        const std::string_view payload(wrapper.data + offset + entry.headerSize, entry.size);
        const std::string_view text = payload.substr(0, payload.find('\0'));
        if (entry.kind == ptxKind && text.find(".address_size") != std::string_view::npos) return text;
        offset += entry.headerSize + entry.size;
    }
    return {};
}

// A module's handle holds its number.
uint32_t moduleOf(void** handle) {
    return *reinterpret_cast<uint32_t*>(handle);
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's
EXPORTED void** __cudaRegisterFatBinary(void* wrapper) {
    const std::string_view ptx = findPtx(*static_cast<const FatBinaryWrapper*>(wrapper));
    auto* module = new uint32_t();
    remote::addModule(module, ptx.data(), ptx.size());
    return reinterpret_cast<void**>(module);
}

EXPORTED void __cudaRegisterFunction(void** handle, const char* hostFunction, char*, const char* name, int, uint3*,
                                     uint3*, dim3*, dim3*, int*) {
    remote::addSymbol.from({}, moduleOf(handle), hostFunction, name, 0);
}

EXPORTED void __cudaRegisterVar(void** handle, char* hostVariable, char*, const char* name, int, size_t size, int,
                                int) {
    remote::addSymbol.from({}, moduleOf(handle), hostVariable, name, size);
}

EXPORTED void __cudaRegisterManagedVar(void** handle, void** hostPointer, char*, const char* name, int, size_t, int,
                                       int) {
    remote::addManagedVariable(moduleOf(handle), hostPointer, name);
}

EXPORTED void __cudaRegisterFatBinaryEnd(void** handle) {
    remote::placeManagedVariables(moduleOf(handle));
}

EXPORTED char __cudaInitModule(void**) {
    return 1;
}

// The module stays: work may still be queued, and it runs at the very end.
EXPORTED void __cudaUnregisterFatBinary(void**) {}
// NOLINTEND(bugprone-reserved-identifier)

// The grader links a stub that calls this for each CUDA function that the library lacks.
EXPORTED void warpwiseUnsupported(const char* name) {
    remote::reportUnsupported(name);
}

// With -rdc=true, a file registers itself through a function that nvlink would write. The grader's calls this.
EXPORTED void warpwiseRegisterLinked(void (*registerSymbols)(void**), void* wrapper) {
    void** handle = __cudaRegisterFatBinary(wrapper);
    registerSymbols(handle);
    __cudaRegisterFatBinaryEnd(handle);
}

EXPORTED void warpwiseNameBuffer(const void* pointer, const char* name, size_t elementSize) {
    remote::nameBuffer(pointer, name, elementSize);
}

EXPORTED void warpwiseNoteJunk(const void* pointer) {
    remote::noteJunk(pointer);
}

EXPORTED void warpwiseNoteReturn() {
    remote::noteReturn();
}
