// Every spelling of a copy and a memset.
#include "simulator/engine/api/api.h"
#include "simulator/engine/copies.h"

using namespace warpwise;
using namespace warpwise::engine;

namespace {

using OptionalStream = std::optional<cudaStream_t>;

cudaError_t copy(const char* name, Place to, Place from, Box box, cudaMemcpyKind kind, OptionalStream stream = {}) {
    return call(name, [&](Runtime& runtime) { queueCopy(runtime, to, from, box, kind, stream); });
}

cudaError_t fill(const char* name, Place to, int value, Box box, OptionalStream stream = {}) {
    return call(name, [&](Runtime& runtime) { queueFill(runtime, to, value, box, stream); });
}

Place placeOf(const cudaPitchedPtr& array, cudaPos at = {}) {
    const size_t slice = array.pitch * array.ysize;
    return {static_cast<const char*>(array.ptr) + at.z * slice + at.y * array.pitch + at.x, array.pitch, slice};
}

Box boxOf(cudaExtent extent) {
    return {extent.width, extent.height, extent.depth};
}

cudaError_t copy3D(const char* name, const cudaMemcpy3DParms* p, OptionalStream stream = {}) {
    if (p == nullptr) return lastError() = cudaErrorInvalidValue;
    return copy(name, placeOf(p->dstPtr, p->dstPos), placeOf(p->srcPtr, p->srcPos), boxOf(p->extent), p->kind, stream);
}

const machine::Region& variableOf(Runtime& runtime, const void* symbol) {
    const machine::Region* region = runtime.modules.variable(symbol);
    require(region != nullptr, cudaErrorInvalidSymbol);
    return *region;
}

cudaError_t copySymbol(const char* name, bool toSymbol, const void* symbol, const void* other, size_t count,
                       size_t offset, cudaMemcpyKind kind, OptionalStream stream = {}) {
    return call(name, [&](Runtime& runtime) {
        if (runtime.modules.variable(symbol) == nullptr) {
            refuseCopy(
                runtime, std::string(name) + " got something that is not a __device__ or __constant__ variable.",
                "It takes the variable itself: no &, no quotes. For memory from cudaMalloc, did you mean cudaMemcpy?",
                cudaErrorInvalidSymbol);
        }
        if (kind == cudaMemcpyHostToHost || kind == (toSymbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
            refuseCopy(runtime, std::string(name) + " got a direction that puts the variable on the host.",
                       "Can you leave the direction out?", cudaErrorInvalidMemcpyDirection);
        }
        const Place variable{reinterpret_cast<const void*>(variableOf(runtime, symbol).base + offset)};
        queueCopy(runtime, toSymbol ? variable : Place{other}, toSymbol ? Place{other} : variable, {count}, kind,
                  stream);
    });
}

} // namespace

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
    return copy(__func__, {dst}, {src}, {count}, kind);
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(__func__, {dst}, {src}, {count}, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
    if (dstDevice != 0 || srcDevice != 0) return lastError() = cudaErrorInvalidDevice;
    return copy(__func__, {dst}, {src}, {count}, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return copy(__func__, {dst, dpitch}, {src, spitch}, {width, height}, kind);
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(__func__, {dst, dpitch}, {src, spitch}, {width, height}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
    return copy3D(__func__, p);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
    return copy3D(__func__, p, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset, cudaMemcpyKind kind) {
    return copySymbol(__func__, true, symbol, src, count, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return copySymbol(__func__, true, symbol, src, count, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset, cudaMemcpyKind kind) {
    return copySymbol(__func__, false, symbol, dst, count, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return copySymbol(__func__, false, symbol, dst, count, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
    return call(__func__,
                [&](Runtime& runtime) { result(devPtr) = reinterpret_cast<void*>(variableOf(runtime, symbol).base); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
    return call(__func__, [&](Runtime& runtime) { result(size) = variableOf(runtime, symbol).size; });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
    return fill(__func__, {devPtr}, value, {count});
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
    return fill(__func__, {devPtr}, value, {count}, stream);
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
    return fill(__func__, {devPtr, pitch}, value, {width, height});
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return fill(__func__, {devPtr, pitch}, value, {width, height}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
    return fill(__func__, placeOf(pitchedDevPtr), value, boxOf(extent));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent, cudaStream_t stream) {
    return fill(__func__, placeOf(pitchedDevPtr), value, boxOf(extent), stream);
}
