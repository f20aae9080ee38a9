// The PTX that a program registers as it starts, and the host symbols that stand for its kernels and variables.
#pragma once

#include "simulator/machine/image.h"

namespace warpwise::engine {

class Modules {
public:
    struct Module {
        std::string_view ptx; // empty when the binary holds none that can be read
        std::vector<std::string> managedVariables;
        std::unique_ptr<machine::Image> image;
    };

    explicit Modules(machine::Device& device) : device_(device) {}

    Module& addFatBinary(const void* wrapper);
    Module& addPtx(std::string_view text);
    void addSymbol(Module& module, const void* hostSymbol, const char* name) { symbols_[hostSymbol] = {&module, name}; }

    machine::Image& imageOf(Module& module);
    machine::Kernel* kernel(const void* hostSymbol);
    machine::Region* variable(const void* hostSymbol);
    void resetVariables();

private:
    struct Symbol {
        Module* module = nullptr;
        std::string name;
    };

    machine::Device& device_;
    std::deque<Module> modules_;
    std::map<const void*, Symbol> symbols_;
};

} // namespace warpwise::engine
