// CUDA's driver API, from a library chosen at run time: libcuda.so.1 or the simulator. It is declared by hand because
// cuda.h maps its names to different versions from one toolkit to the next.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace trial::child {

class Driver {
public:
    explicit Driver(const char* library) : library_(dlopen(library, RTLD_NOW)) {
        if (library_ == nullptr) throw std::runtime_error(dlerror());
    }

    template <typename Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(dlsym(library_, name));
    }

    /// The name of the error, or nothing. Each argument must have exactly its parameter's type.
    template <typename... Arguments>
    std::string attempt(const char* name, Arguments... arguments) const {
        auto* function = find<int(Arguments...)>(name);
        if (function == nullptr) return "no such function";
        const int status = function(arguments...);
        if (status == 0) return "";
        const char* text = nullptr;
        if (auto* nameError = find<int(int, const char**)>("cuGetErrorName")) nameError(status, &text);
        return text != nullptr ? text : "error " + std::to_string(status);
    }

    template <typename... Arguments>
    void call(const char* name, Arguments... arguments) const {
        const std::string error = attempt(name, arguments...);
        if (!error.empty()) throw std::runtime_error(std::string(name) + ": " + error);
    }

    /// Makes the first device current, and returns it.
    int open() const {
        int device = 0;
        void* context = nullptr;
        call("cuInit", 0U);
        call("cuDeviceGet", &device, 0);
        call("cuDevicePrimaryCtxRetain", &context, device);
        call("cuCtxSetCurrent", context);
        return device;
    }

private:
    void* library_; // Never closed: both libraries have work to do at exit.
};

} // namespace trial::child
