// Allocating, freeing and asking about memory.
#include "simulator/engine/api/api.h"

using namespace warpwise;
using namespace warpwise::engine;
using Kind = machine::Region::Kind;

namespace {

cudaError_t allocate(const char* name, void** pointer, Kind kind, size_t size) {
    return call(name, [&](Runtime& runtime) {
        result(pointer) = nullptr;
        *pointer = runtime.allocations.allocate(kind, size);
    });
}

// Freeing waits for the whole device, since any queued work may still use the memory.
cudaError_t release(const char* name, void* pointer) {
    return call(name, [&](Runtime& runtime) {
        if (pointer == nullptr) return;
        runtime.queue.runAll();
        machine::Region& region = runtime.allocations.surrender(pointer, name);
        runtime.wait(runtime.queue.everything());
        runtime.allocations.release(region, HostTrace::capture());
    });
}

size_t pitchFor(size_t width) {
    constexpr size_t alignment = 512;
    return machine::roundUp(width, alignment);
}

size_t productOrHuge(size_t a, size_t b) {
    return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

machine::Region* liveRegionAt(Runtime& runtime, const void* pointer, size_t bytes = 1) {
    machine::Region* region = runtime.device.memory.nearest(reinterpret_cast<uint64_t>(pointer));
    return region != nullptr && !region->released && region->holds(reinterpret_cast<uint64_t>(pointer), bytes)
               ? region
               : nullptr;
}

// Prefetching and advice only move pages, which changes no value.
cudaError_t adviseOnManaged(const char* name, const void* pointer, size_t bytes, bool isKnownDevice) {
    return call(name, [&](Runtime& runtime) {
        const machine::Region* region = liveRegionAt(runtime, pointer, bytes);
        require(region != nullptr && region->kind == Kind::managed);
        require(isKnownDevice, cudaErrorInvalidDevice);
    });
}

} // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) {
    return allocate(__func__, devPtr, Kind::device, size);
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned) {
    return allocate(__func__, devPtr, Kind::managed, size);
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
    return allocate(__func__, ptr, Kind::pinned, size);
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned) {
    return allocate(__func__, pHost, Kind::pinned, size);
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
    return call(__func__, [&](Runtime& runtime) {
        runtime.stream(hStream);
        result(devPtr) = runtime.allocations.allocate(Kind::device, size);
    });
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
    if (pitch == nullptr) return lastError() = cudaErrorInvalidValue;
    *pitch = pitchFor(width);
    return allocate(__func__, devPtr, Kind::device, productOrHuge(*pitch, height));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
    if (pitchedDevPtr == nullptr) return lastError() = cudaErrorInvalidValue;
    *pitchedDevPtr = {nullptr, pitchFor(extent.width), extent.width, extent.height};
    return allocate(__func__, &pitchedDevPtr->ptr, Kind::device,
                    productOrHuge(pitchedDevPtr->pitch, productOrHuge(extent.height, extent.depth)));
}

cudaError_t cudaFree(void* devPtr) {
    return release(__func__, devPtr);
}

cudaError_t cudaFreeHost(void* ptr) {
    return release(__func__, ptr);
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
    return call(__func__, [&](Runtime& runtime) {
        Stream& stream = runtime.stream(hStream);
        if (devPtr == nullptr) return;
        machine::Region& region = runtime.allocations.surrender(devPtr, "cudaFree");
        Work work;
        work.name = "cudaFreeAsync";
        work.trace = HostTrace::capture();
        work.run = [&runtime, &region, isInGraph = stream.capture != nullptr](const Work& self) {
            // A graph gets the same address at each launch, with nothing in it.
            if (isInGraph) region.forgetWrites();
            else runtime.allocations.release(region, self.trace);
            return WorkResult{{{&region, machine::AccessKind::store, machine::noLocation, {{0, region.size}}}}, {}, {}};
        };
        runtime.submit(stream, std::move(work));
    });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned) {
    return call(__func__, [&](Runtime& runtime) {
        require(ptr != nullptr && size != 0 && size < machine::limits::memoryBytes &&
                !machine::address::isGlobal(reinterpret_cast<uint64_t>(ptr)));
        require(liveRegionAt(runtime, ptr) == nullptr &&
                    liveRegionAt(runtime, static_cast<char*>(ptr) + size - 1) == nullptr,
                cudaErrorHostMemoryAlreadyRegistered);
        runtime.device.memory.adopt(ptr, size).description.name = "the registered host memory";
    });
}

cudaError_t cudaHostUnregister(void* ptr) {
    return call(__func__, [&](Runtime& runtime) {
        machine::Region* region = liveRegionAt(runtime, ptr);
        require(region != nullptr && region->data == ptr && !machine::address::isGlobal(region->base),
                cudaErrorHostMemoryNotRegistered);
        runtime.wait(runtime.queue.everything());
        runtime.allocations.release(*region, HostTrace::capture());
    });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned) {
    return call(__func__, [&](Runtime& runtime) {
        const machine::Region* region = liveRegionAt(runtime, pHost);
        require(region != nullptr && region->isOnHost());
        result(pDevice) = pHost;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
    return call(__func__, [&](Runtime& runtime) {
        cudaPointerAttributes& found = result(attributes) = {};
        const machine::Region* region = liveRegionAt(runtime, ptr);
        found.device = region != nullptr ? 0 : cudaInvalidDeviceId;
        found.type = region == nullptr               ? cudaMemoryTypeUnregistered
                     : region->kind == Kind::pinned  ? cudaMemoryTypeHost
                     : region->kind == Kind::managed ? cudaMemoryTypeManaged
                                                     : cudaMemoryTypeDevice;
        if (region != nullptr) found.devicePointer = const_cast<void*>(ptr);
        if (found.type != cudaMemoryTypeDevice) found.hostPointer = const_cast<void*>(ptr);
    });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return call(__func__, [&](Runtime& runtime) {
        result(total) = machine::limits::memoryBytes;
        result(free) = *total - std::min(*total, runtime.device.memory.bytesInUse());
    });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location, unsigned, cudaStream_t) {
    return adviseOnManaged(__func__, devPtr, count, location.type != cudaMemLocationTypeDevice || location.id == 0);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise, cudaMemLocation) {
    return adviseOnManaged(__func__, devPtr, count, true);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int dstDevice, cudaStream_t) {
    return adviseOnManaged(__func__, devPtr, count, dstDevice == 0 || dstDevice == cudaCpuDeviceId);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise, int) {
    return adviseOnManaged(__func__, devPtr, count, true);
}

cudaError_t cudaMemPrefetchAsync_v2(const void* devPtr, size_t count, cudaMemLocation location, unsigned,
                                    cudaStream_t) {
    return adviseOnManaged("cudaMemPrefetchAsync", devPtr, count,
                           location.type != cudaMemLocationTypeDevice || location.id == 0);
}

cudaError_t cudaMemAdvise_v2(const void* devPtr, size_t count, cudaMemoryAdvise, cudaMemLocation) {
    return adviseOnManaged("cudaMemAdvise", devPtr, count, true);
}
#endif

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* devPtr, size_t length, unsigned) {
    return adviseOnManaged(__func__, devPtr, length, true);
}

// There is one pool, and it keeps nothing back, so its settings change nothing.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
    return call(__func__, [&](Runtime& runtime) {
        require(device == 0, cudaErrorInvalidDevice);
        result(memPool) = reinterpret_cast<cudaMemPool_t>(&runtime.allocations);
    });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
    return cudaDeviceGetDefaultMemPool(memPool, device);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) {
    return accept(__func__);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) {
    return accept(__func__);
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t, cudaStream_t stream) {
    return cudaMallocAsync(ptr, size, stream);
}
