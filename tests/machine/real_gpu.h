// Runs a case's PTX on a real GPU, and keeps what one gave. To record anew:
//   WARPWISE_RECORD=tests/machine make test-gpu ONLY=machine
#pragma once

#include <dlfcn.h>

#include <fstream>

#include <catch2/catch_test_macros.hpp>

#include "machine/machine_fixture.h"
#include "support/workbench.h"

namespace warpwise::testing {

inline std::map<std::string, std::string> recordedIn(const std::string& name) {
    std::map<std::string, std::string> summaries;
    std::ifstream file(installation().root / "tests/machine" / name);
    for (std::string key, summary; std::getline(file, key, '\t') && std::getline(file, summary);)
        summaries[key] = summary;
    return summaries;
}

inline std::ofstream recordingOf(const std::string& name) {
    const char* folder = std::getenv("WARPWISE_RECORD");
    return std::ofstream(folder != nullptr ? fs::path(folder) / name : "/dev/null");
}

// The driver is loaded by name, so that this suite links where there is none.
class RealGpu {
public:
    RealGpu() : driver_(dlopen("libcuda.so.1", RTLD_NOW)) {
        REQUIRE(driver_ != nullptr);
        void* context = nullptr;
        call("cuInit", 0U);
        call("cuDevicePrimaryCtxRetain", &context, 0);
        call("cuCtxSetCurrent", context);
        for (uint64_t& buffer : buffers_) call("cuMemAlloc_v2", &buffer, size_t{1} << 21);
    }

    // The kernel is called k, and takes its inputs and a place for its results.
    template <class T>
    std::vector<T> run(const std::string& ptx, uint32_t blocks, uint32_t threads, const std::vector<T>& inputs,
                       size_t resultCount) {
        void* module = nullptr;
        void* kernel = nullptr;
        call("cuModuleLoadData", &module, wholeModule(ptx).c_str());
        call("cuModuleGetFunction", &kernel, module, "k");
        std::vector<T> results(resultCount);
        std::array<void*, 2> arguments = {buffers_.data(), &buffers_[1]};
        call("cuMemcpyHtoD_v2", buffers_[0], inputs.data(), inputs.size() * sizeof(T));
        call("cuMemcpyHtoD_v2", buffers_[1], results.data(), results.size() * sizeof(T));
        call("cuLaunchKernel", kernel, blocks, 1U, 1U, threads, 1U, 1U, 0U, nullptr, arguments.data(), nullptr);
        call("cuMemcpyDtoH_v2", results.data(), buffers_[1], results.size() * sizeof(T));
        call("cuModuleUnload", module);
        return results;
    }

private:
    template <class... Arguments>
    void call(const char* name, Arguments... arguments) {
        INFO(name);
        REQUIRE(reinterpret_cast<int (*)(Arguments...)>(dlsym(driver_, name))(arguments...) == 0);
    }

    void* driver_;
    std::array<uint64_t, 2> buffers_{};
};

} // namespace warpwise::testing
