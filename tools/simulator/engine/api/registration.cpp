// A program's device code, which it registers as it starts; and what the grader's part of it has to say.
#include "simulator/engine/api/api.h"

#include "simulator/ptx/linker.h"

#include <algorithm>
#include <sstream>

namespace warpwise::engine {
namespace {

Modules::Module& moduleOf(Runtime& runtime, uint32_t number) {
    Modules::Module* module = runtime.modules.find(number);
    if (module == nullptr) runtime.stopForDamagedClient();
    return *module;
}

// A fat binary drops the comments and some of the spaces.
std::string codeOfPtx(const std::string& ptx) {
    std::string code;
    std::istringstream lines(ptx);
    for (std::string line; std::getline(lines, line);) code += line.substr(0, line.find("//"));
    std::erase_if(code, [](unsigned char c) { return c <= ' '; });
    return code;
}

// What the program brings only says which of the sources it means.
std::string trustedTextFor(const std::string& brought, const std::vector<std::string>& trusted) {
    std::string text;
    std::istringstream units(brought);
    for (std::string unit; std::getline(units, unit, ptx::unitSeparator);) {
        const auto same = std::ranges::find(trusted, codeOfPtx(unit), codeOfPtx);
        if (same != trusted.end()) text.append(*same) += ptx::unitSeparator;
    }
    return text.empty() ? trusted[0] : text;
}

} // namespace

void api::addModule(Runtime& runtime, HostPointer<uint32_t> module, const void* ptx, size_t bytes) {
    const std::vector<std::string>& trusted = runtime.inputs.ptx;
    if (trusted.size() == 1) return module.set(runtime.modules.add(trusted[0]));
    require(bytes < machine::limits::regionBytes);
    std::string text(bytes, '\0');
    runtime.host.read(reinterpret_cast<uint64_t>(ptx), {reinterpret_cast<uint8_t*>(text.data()), bytes}, false);
    module.set(runtime.modules.add(trusted.empty() ? std::move(text) : trustedTextFor(text, trusted)));
}

// An answer may not choose which files the engine reads, or how many registers its kernels have.
void api::addLibrary(Runtime& runtime, uint32_t start, std::string_view path) {
    if (!runtime.settings.isGraded()) runtime.hostLines.addFile(start, std::string(path));
}

void api::addResources(Runtime& runtime, std::string_view listing) {
    if (!runtime.settings.isGraded()) runtime.inputs.resources.merge(device::readResources(std::string(listing)));
}

// Writes the name of its kernel with that number, or nothing after the last.
void api::getKernelName(Runtime& runtime, uint32_t module, uint32_t number, HostPointer<char> name, size_t room) {
    for (const ptx::Function& function :
         runtime.modules.imageOf(moduleOf(runtime, module), runtime.currentDevice()).module().functions) {
        if (!function.isKernel || function.bodyText.empty() || number-- != 0) continue;
        return writeToHost(
            runtime, name.address(),
            {reinterpret_cast<const uint8_t*>(function.name.data()), std::min(room, function.name.size())});
    }
}

// `bytes` are those of the host's stand-in for a variable.
void api::addSymbol(Runtime& runtime, uint32_t module, const void* symbol, std::string_view name, size_t bytes) {
    runtime.modules.addSymbol(moduleOf(runtime, module), symbol, name);
    const auto start = reinterpret_cast<uint64_t>(symbol);
    if (bytes != 0) runtime.device.hostStandIns[start] = start + bytes;
}

void api::addManagedVariable(Runtime& runtime, uint32_t module, HostPointer<void*> pointer, std::string_view name) {
    moduleOf(runtime, module).managedVariables[std::string(name)] = pointer.address();
}

void api::placeManagedVariables(Runtime& runtime, uint32_t number) {
    Modules::Module& module = moduleOf(runtime, number);
    for (const auto& [name, pointer] : module.managedVariables) {
        machine::Region* region = runtime.modules.imageOf(module, runtime.currentDevice()).variable(name);
        if (region == nullptr || !region->isOnHost()) continue;
        auto* address = reinterpret_cast<void*>(region->base);
        HostPointer<void*>(runtime, pointer).set(address);
        runtime.modules.addSymbol(module, address, name);
        runtime.guard.watch(*region);
    }
}

void api::getParameters(Runtime& runtime, const void* function, HostPointer<uint32_t> count,
                        HostPointer<protocol::Parameter> parameters) {
    const machine::Kernel* kernel = runtime.modules.kernel(function, runtime.currentDevice());
    require(kernel != nullptr && kernel->parameters.size() <= protocol::mostKernelParameters, cudaErrorSymbolNotFound);
    count.set(static_cast<uint32_t>(kernel->parameters.size()));
    for (size_t i = 0; i < kernel->parameters.size(); i++)
        (parameters + i)
            .set({static_cast<uint32_t>(kernel->parameters[i].offset),
                  static_cast<uint32_t>(kernel->parameters[i].size)});
}

void api::reportUnsupported(Runtime& runtime, std::string_view name) {
    runtime.stopProgram({FindingKind::unsupported,
                         "not simulated",
                         "The program calls " + std::string(name) + ", which the simulator does not have.",
                         "This is no verdict on your program. It may run on a GPU.",
                         {runtime.here()}});
}

void api::refuseCall(Runtime&, cudaError_t error, std::string_view reason) {
    throw Refusal{error, std::string(reason)};
}

// A trial fills its outputs with junk of its own, which a picture should show as unwritten.
void api::noteJunk(Runtime& runtime, const void* pointer) {
    machine::Region* region = runtime.device.memory.nearest(reinterpret_cast<uint64_t>(pointer));
    if (region == nullptr || region->released) return;
    if (runtime.settings.traces) region->forgetWrites();
    if (runtime.writers) runtime.writers->noteJunk(*region);
}

void api::followElement(Runtime& runtime, const void* pointer) {
    if (runtime.writers) runtime.writers->follow(reinterpret_cast<uint64_t>(pointer));
}

void api::nameBuffer(Runtime& runtime, const void* pointer, std::string_view name, size_t elementSize) {
    machine::Region* region = runtime.device.memory.nearest(reinterpret_cast<uint64_t>(pointer));
    if (region != nullptr) region->description = {std::string(name), elementSize, {}};
}

void api::noteReturn(Runtime& runtime) {
    runtime.log.returned(std::ranges::count_if(runtime.queue.unknownToHost(), &Work::isKernel));
}

} // namespace warpwise::engine
