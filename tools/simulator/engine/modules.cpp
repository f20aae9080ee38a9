#include "simulator/engine/modules.h"

namespace warpwise::engine {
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

} // namespace

Modules::Module& Modules::addFatBinary(const void* wrapper) {
    return addPtx(findPtx(*static_cast<const FatBinaryWrapper*>(wrapper)));
}

Modules::Module& Modules::addPtx(std::string_view text) {
    return modules_.emplace_back(Module{text, {}, nullptr});
}

machine::Image& Modules::imageOf(Module& module) {
    if (module.ptx.empty()) throw ptx::SyntaxError("the program holds no uncompressed PTX");
    if (!module.image)
        module.image = std::make_unique<machine::Image>(device_, std::string(module.ptx), module.managedVariables);
    return *module.image;
}

machine::Kernel* Modules::kernel(const void* hostSymbol) {
    const auto found = symbols_.find(hostSymbol);
    return found == symbols_.end() ? nullptr : imageOf(*found->second.module).kernel(found->second.name);
}

machine::Region* Modules::variable(const void* hostSymbol) {
    const auto found = symbols_.find(hostSymbol);
    return found == symbols_.end() ? nullptr : imageOf(*found->second.module).variable(found->second.name);
}

void Modules::resetVariables() {
    for (const Module& module : modules_) {
        if (module.image) module.image->resetVariables();
    }
}

} // namespace warpwise::engine
