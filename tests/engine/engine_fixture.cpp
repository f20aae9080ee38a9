#include "engine/engine_fixture.h"

#include <sys/mman.h>
#include <csignal>

#include "base/text.h"

namespace warpwise::testing {
namespace {

using namespace engine;

EngineSettings loggingTo(std::FILE* file, EngineSettings settings) {
    settings.logDescriptor = fileno(file);
    return settings;
}

} // namespace

EngineFixture::EngineFixture(EngineSettings settings, Inputs inputs)
    : runtime(loggingTo(logFile.get(), std::move(settings)), std::move(inputs), host) {}

cudaError_t EngineFixture::errorOf(const std::function<void()>& call) {
    try {
        call();
    } catch (const Refusal& refusal) {
        return refusal.error;
    }
    return cudaSuccess;
}

void* EngineFixture::onDevice(size_t words) {
    void* pointer = nullptr;
    api::cudaMalloc(runtime, at(pointer), 4 * words);
    api::cudaMemset(runtime, pointer, 0, 4 * words);
    api::cudaDeviceSynchronize(runtime);
    return pointer;
}

void* EngineFixture::pinned() {
    void* pointer = nullptr;
    api::cudaMallocHost(runtime, at(pointer), 4);
    api::cudaMemset(runtime, pointer, 0, 4);
    return pointer;
}

cudaStream_t EngineFixture::newStream() {
    cudaStream_t stream = nullptr;
    api::cudaStreamCreateWithFlags(runtime, at(stream), cudaStreamNonBlocking);
    return stream;
}

void EngineFixture::launch(const std::string& body, void* a, void* b, cudaStream_t stream, unsigned threads) {
    const uint32_t module = runtime.modules.add(
        ".version 8.4\n.target sm_75\n.address_size 64\n.entry k(.param .u64 first, .param .u64 second) {\n"
        ".reg .b64 a, b; .reg .b32 v; .reg .pred p; ld.param.u64 a, [first]; ld.param.u64 b, [second];\n" +
        body + " ret; }");
    api::addSymbol(runtime, module, &symbols_.emplace_back(), "k", 0);
    const std::string arguments = wire::encode(std::array{a, b});
    api::cudaLaunchKernel(runtime, {&symbols_.back(), 1, threads, 0, stream, {0, 0, 0}, false, true, arguments});
    runtime.guard.raise();
}

uint32_t EngineFixture::fetch(const void* word) {
    uint32_t value = 0;
    api::cudaMemcpy(runtime, &value, word, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

uint32_t EngineFixture::touch(void* word, std::optional<uint32_t> stored) {
    const auto address = reinterpret_cast<uint64_t>(word);
    const int needed = stored ? PROT_WRITE : PROT_READ;
    bool needsSingleStep = false;
    while (host.protection.contains(address) && (host.protection[address] & needed) == 0)
        api::handleFault(runtime, {SIGSEGV, address, stored.has_value(), false, true}, at(needsSingleStep));
    auto& held = *reinterpret_cast<uint32_t*>(host.shared.at(address).data());
    const uint32_t value = held = stored.value_or(held);
    if (needsSingleStep) api::closeGuard(runtime);
    return value;
}

uint32_t EngineFixture::hostReads(void* word) {
    return touch(word, std::nullopt);
}

void EngineFixture::hostWrites(void* word, uint32_t value) {
    touch(word, value);
}

std::vector<records::Record> EngineFixture::records() {
    runtime.closeLog(0);
    return records::recordsIn(readFile("/proc/self/fd/" + std::to_string(fileno(logFile.get()))));
}

std::vector<std::string> EngineFixture::findings() {
    std::vector<std::string> titles;
    for (const records::Record& record : records()) {
        if (const auto* finding = std::get_if<Finding>(&record)) titles.push_back(finding->title);
    }
    return titles;
}

} // namespace warpwise::testing
