// The few driver calls that run a kernel from PTX text. Its error numbers are the runtime's, and its handles are
// pointers, so these need none of its header.
#include "simulator/engine/api/api.h"
#include "simulator/engine/kernels.h"

using namespace warpwise;
using namespace warpwise::engine;

EXPORTED int cuInit(unsigned) {
    return cudaSuccess;
}

EXPORTED int cuDeviceGet(int* device, int ordinal) {
    *device = 0;
    return ordinal == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

EXPORTED int cuDevicePrimaryCtxRetain(void** context, int) {
    *context = &Runtime::instance();
    return cudaSuccess;
}

EXPORTED int cuCtxSetCurrent(void*) {
    return cudaSuccess;
}

EXPORTED int cuCtxSynchronize() {
    return cudaDeviceSynchronize();
}

EXPORTED int cuModuleLoadData(machine::Image** module, const char* text) {
    return call(__func__,
                [&](Runtime& runtime) { result(module) = &runtime.modules.imageOf(runtime.modules.addPtx(text)); });
}

EXPORTED int cuModuleGetFunction(machine::Kernel** function, machine::Image* module, const char* name) {
    return call(__func__, [&](Runtime&) {
        result(function) = result(module).kernel(name);
        require(*function != nullptr, cudaErrorSymbolNotFound);
    });
}

EXPORTED int cuModuleGetGlobal_v2(uint64_t* pointer, size_t* bytes, machine::Image* module, const char* name) {
    return call(__func__, [&](Runtime&) {
        const machine::Region* region = result(module).variable(name);
        require(region != nullptr, cudaErrorSymbolNotFound);
        if (pointer != nullptr) *pointer = region->base;
        if (bytes != nullptr) *bytes = region->size;
    });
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

EXPORTED int cuLaunchKernel(machine::Kernel* function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                            unsigned blockY, unsigned blockZ, unsigned sharedBytes, cudaStream_t stream,
                            void** arguments, void**) {
    return call(__func__, [&](Runtime& runtime) {
        queueLaunch(
            runtime,
            {{function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, {}}, arguments, stream, {}});
    });
}

EXPORTED int cuGetErrorName(int error, const char** name) {
    *name = cudaGetErrorName(static_cast<cudaError_t>(error));
    return cudaSuccess;
}
