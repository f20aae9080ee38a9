#include "simulator/engine/modules.h"

#include "simulator/isa/translate.h"

namespace warpwise::engine {

uint32_t Modules::add(std::string ptx) {
    modules_.emplace_back().ptx = std::move(ptx);
    return static_cast<uint32_t>(modules_.size() - 1);
}

machine::Image& Modules::imageOf(Module& module) {
    if (module.image) return *module.image;
    if (module.ptx.empty()) throw ptx::SyntaxError("the program holds no uncompressed PTX");
    machine::ImageOptions options = options_;
    for (const auto& [name, pointer] : module.managedVariables) options.managedVariables.push_back(name);
    module.image = std::make_unique<machine::Image>(device_, std::move(module.ptx), isa::translate, std::move(options));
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
