// The driver's call for tensor maps, and the few that run a kernel from PTX text, so that one launcher can load either
// this library or a real driver. Its error numbers are the runtime's, and its handles are pointers, so these need none
// of its header.
#include "simulator/client/connection.h"

#include <vector>

using namespace warpwise;
using namespace warpwise::client;

namespace {

// Any address of our own can stand for a kernel or a variable, as a host symbol does.
const void* newSymbol(const uint32_t* module, const char* name) {
    const void* symbol = new char();
    remote::addSymbol(*module, symbol, name, 0);
    return symbol;
}

} // namespace

EXPORTED int cuInit(unsigned) {
    return cudaSuccess;
}

EXPORTED int cuDeviceGet(int* device, int ordinal) {
    *device = 0;
    return ordinal == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

EXPORTED int cuDevicePrimaryCtxRetain(void** context, int) {
    static char only;
    *context = &only;
    return cudaSuccess;
}

EXPORTED int cuCtxSetCurrent(void*) {
    return cudaSuccess;
}

EXPORTED int cuCtxSynchronize() {
    return cudaDeviceSynchronize();
}

EXPORTED int cuModuleLoadData(uint32_t** module, const char* text) {
    *module = new uint32_t();
    return remote::addModule(*module, text, std::strlen(text));
}

EXPORTED int cuModuleGetFunction(const void** function, const uint32_t* module, const char* name) {
    *function = newSymbol(module, name);
    std::vector<uint32_t> sizes(protocol::mostKernelParameters);
    uint32_t count = 0;
    return remote::getParameterSizes(*function, &count, sizes.data());
}

EXPORTED int cuModuleGetGlobal_v2(void** pointer, size_t* bytes, const uint32_t* module, const char* name) {
    const void* symbol = newSymbol(module, name);
    const bool isFound = (pointer == nullptr || cudaGetSymbolAddress(pointer, symbol) == cudaSuccess) &&
                         (bytes == nullptr || cudaGetSymbolSize(bytes, symbol) == cudaSuccess);
    return isFound ? cudaSuccess : cudaErrorSymbolNotFound;
}

EXPORTED int cuMemAlloc_v2(void** pointer, size_t bytes) {
    return bytes == 0 ? cudaErrorInvalidValue : cudaMalloc(pointer, bytes);
}

EXPORTED int cuMemFree_v2(void* pointer) {
    return cudaFree(pointer);
}

EXPORTED int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice);
}

EXPORTED int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
}

EXPORTED int cuGetErrorName(int error, const char** name) {
    *name = cudaGetErrorName(static_cast<cudaError_t>(error));
    return cudaSuccess;
}

EXPORTED int cuGetErrorString(int error, const char** text) {
    *text = cudaGetErrorString(static_cast<cudaError_t>(error));
    return cudaSuccess;
}

EXPORTED int cuTensorMapEncodeTiled(void* map, unsigned type, unsigned rank, void* address, const uint64_t* sizes,
                                    const uint64_t* strides, const uint32_t* box, const uint32_t* steps,
                                    unsigned interleave, unsigned swizzle, unsigned promotion, unsigned fill) {
    if (sizes == nullptr || box == nullptr || steps == nullptr || (strides == nullptr && rank > 1))
        return cudaErrorInvalidValue;
    protocol::TensorMapCall call{
        type, rank, reinterpret_cast<uint64_t>(address), {}, {}, {}, {}, interleave, swizzle, promotion, fill};
    for (size_t axis = 0; axis < std::min<size_t>(rank, call.sizes.size()); axis++) {
        call.sizes[axis] = sizes[axis];
        call.strides[axis] = axis == 0 ? 0 : strides[axis - 1];
        call.box[axis] = box[axis];
        call.steps[axis] = steps[axis];
    }
    return remote::cuTensorMapEncodeTiled(map, call);
}

// Under other names, since not every toolkit's header declares these.
#define ALSO_PER_THREAD(function, name) \
    EXPORTED decltype(function) function##PerThread __asm__(name "_ptsz") __attribute__((alias(name)))
EXPORTED int findInDriver(const char* name, void** function, unsigned long long flags,
                          int* status) __asm__("cudaGetDriverEntryPoint");
EXPORTED int findVersionInDriver(const char* name, void** function, unsigned version, unsigned long long flags,
                                 int* status) __asm__("cudaGetDriverEntryPointByVersion");

int findInDriver(const char* name, void** function, unsigned long long, int* status) {
    *function = dlsym(RTLD_DEFAULT, name);
    if (*function == nullptr) remote::reportUnsupported(name);
    if (status != nullptr) *status = 0;
    return cudaSuccess;
}

int findVersionInDriver(const char* name, void** function, unsigned, unsigned long long flags, int* status) {
    return findInDriver(name, function, flags, status);
}

ALSO_PER_THREAD(findInDriver, "cudaGetDriverEntryPoint");
ALSO_PER_THREAD(findVersionInDriver, "cudaGetDriverEntryPointByVersion");
