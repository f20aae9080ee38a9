// Allocating, freeing and asking about memory.
#include "simulator/engine/api/api.h"

namespace warpwise::engine {
namespace {

using RegionKind = machine::Region::Kind;

void allocate(Runtime& runtime, HostPointer<void*> pointer, RegionKind kind, size_t size) {
    pointer.set(nullptr);
    refuseDuringCapture(runtime);
    pointer.set(runtime.allocations.allocate(kind, size));
}

// The runtime's reference, under "Stream Ordered Memory Allocator", allows no access before the allocation's turn in
// its stream, or after the free's. So each counts as a store to all of the memory.
void queuePoolWork(Runtime& runtime, Stream& stream, machine::Region& region, bool frees) {
    Work work;
    work.name = frees ? "cudaFreeAsync" : "cudaMallocAsync";
    work.nodeType = frees ? cudaGraphNodeTypeMemFree : cudaGraphNodeTypeMemAlloc;
    work.verb = frees ? "frees" : "allocates";
    work.trace = runtime.caller.trace;
    work.run = [&runtime, &region, frees](const Work& self) {
        if (frees) runtime.allocations.release(region, self.trace);
        else if (self.graphLaunch != 0 && region.released) runtime.device.memory.allocateAgain(region);
        return WorkResult{{{&region, machine::AccessKind::store, machine::noLocation, {{0, region.size}}}}, {}, {}};
    };
    runtime.submit(stream, std::move(work));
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

void* allocateRows(Runtime& runtime, size_t width, size_t rows) {
    refuseDuringCapture(runtime);
    void* pointer = runtime.allocations.allocate(RegionKind::device, productOrHuge(pitchFor(width), rows));
    machine::Region* region = liveRegionAt(runtime, pointer);
    if (region != nullptr && pitchFor(width) != width && rows > 1) {
        region->pitch = pitchFor(width);
        region->rowBytes = width;
    }
    return pointer;
}

} // namespace

void api::cudaMalloc(Runtime& runtime, HostPointer<void*> pointer, size_t size) {
    allocate(runtime, pointer, RegionKind::device, size);
}

void api::cudaMallocManaged(Runtime& runtime, HostPointer<void*> pointer, size_t size, unsigned flags) {
    require(flags <= cudaMemAttachHost);
    allocate(runtime, pointer, RegionKind::managed, size);
}

void api::cudaMallocHost(Runtime& runtime, HostPointer<void*> pointer, size_t size) {
    allocate(runtime, pointer, RegionKind::pinned, size);
}

void api::cudaHostAlloc(Runtime& runtime, HostPointer<void*> pointer, size_t size, unsigned flags) {
    require(flags < 2 * cudaHostAllocWriteCombined);
    allocate(runtime, pointer, RegionKind::pinned, size);
}

void api::cudaMallocAsync(Runtime& runtime, HostPointer<void*> pointer, size_t size, cudaStream_t stream) {
    Stream& ordered = runtime.stream(stream);
    pointer.set(nullptr);
    if (!ordered.capture) refuseDuringCapture(runtime);
    void* address = runtime.allocations.allocate(RegionKind::device, size);
    pointer.set(address);
    machine::Region* region = liveRegionAt(runtime, address);
    if (region == nullptr) return;
    queuePoolWork(runtime, ordered, *region, false);
    if (!ordered.capture) return;
    region->isOfGraph = ordered.capture.graph->allocates = true;
    ordered.capture.graph->unfreed.insert(region);
}

void api::cudaMallocPitch(Runtime& runtime, HostPointer<void*> pointer, HostPointer<size_t> pitch, size_t width,
                          size_t height) {
    pitch.set(pitchFor(width));
    pointer.set(nullptr);
    pointer.set(allocateRows(runtime, width, height));
}

void api::cudaMalloc3D(Runtime& runtime, HostPointer<cudaPitchedPtr> result, cudaExtent extent) {
    cudaPitchedPtr array{nullptr, pitchFor(extent.width), extent.width, extent.height};
    result.set(array);
    array.ptr = allocateRows(runtime, extent.width, productOrHuge(extent.height, extent.depth));
    result.set(array);
}

void api::cudaFree(Runtime& runtime, void* pointer) {
    runtime.allocations.freeAfterWork(pointer, "cudaFree");
}

void api::cudaFreeHost(Runtime& runtime, void* pointer) {
    runtime.allocations.freeAfterWork(pointer, "cudaFreeHost");
}

void api::cudaFreeAsync(Runtime& runtime, void* pointer, cudaStream_t handle) {
    Stream& stream = runtime.stream(handle);
    if (pointer == nullptr) return;
    const machine::Region* known = liveRegionAt(runtime, pointer);
    require(!stream.capture || known == nullptr || known->isOfGraph, cudaErrorInvalidValue,
            "A graph can free only what a graph has allocated.");
    machine::Region& region = runtime.allocations.surrender(pointer, "cudaFree");
    if (stream.capture) stream.capture.graph->unfreed.erase(&region);
    queuePoolWork(runtime, stream, region, true);
}

void api::cudaHostRegister(Runtime& runtime, void* pointer, size_t size, unsigned flags) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    refuseDuringCapture(runtime);
    require(pointer != nullptr && size != 0 && size < machine::limits::memoryBytes &&
            !machine::address::isGlobal(address) && flags < 2 * cudaHostRegisterReadOnly);
    require(liveRegionAt(runtime, pointer) == nullptr &&
                liveRegionAt(runtime, static_cast<char*>(pointer) + size - 1) == nullptr,
            cudaErrorHostMemoryAlreadyRegistered);
    runtime.device.memory.mirror(address, size).description.name = "the registered host memory";
}

void api::cudaHostUnregister(Runtime& runtime, void* pointer) {
    refuseDuringCapture(runtime);
    machine::Region* region = liveRegionAt(runtime, pointer);
    require(pointer != nullptr && (region == nullptr || region->isMirror()));
    require(region != nullptr && region->base == reinterpret_cast<uint64_t>(pointer), cudaErrorHostMemoryNotRegistered);
    runtime.wait(runtime.queue.everything());
    runtime.allocations.release(*region, runtime.caller.trace);
}

void api::cudaHostGetDevicePointer(Runtime& runtime, HostPointer<void*> onDevice, void* onHost, unsigned flags) {
    const machine::Region* region = liveRegionAt(runtime, onHost);
    require(flags == 0);
    require(region != nullptr && region->isOnHost(), cudaErrorInvalidValue,
            "Only pinned memory has an address on the device. Did this come from cudaHostAlloc?");
    onDevice.set(onHost);
}

void api::cudaPointerGetAttributes(Runtime& runtime, HostPointer<cudaPointerAttributes> attributes,
                                   const void* pointer) {
    cudaPointerAttributes found{};
    const machine::Region* region = liveRegionAt(runtime, pointer);
    found.device = region != nullptr ? 0 : cudaInvalidDeviceId;
    found.type = region == nullptr                     ? cudaMemoryTypeUnregistered
                 : region->kind == RegionKind::pinned  ? cudaMemoryTypeHost
                 : region->kind == RegionKind::managed ? cudaMemoryTypeManaged
                                                       : cudaMemoryTypeDevice;
    if (region != nullptr) found.devicePointer = const_cast<void*>(pointer);
    if (found.type != cudaMemoryTypeDevice) found.hostPointer = const_cast<void*>(pointer);
    attributes.set(found);
}

void api::cudaMemGetInfo(Runtime& runtime, HostPointer<size_t> free, HostPointer<size_t> total) {
    const uint64_t all = runtime.device.memoryBytes();
    if (total) total.set(all);
    if (free) free.set(all - std::min(all, runtime.device.memory.bytesInUse()));
}

// Advice and prefetching only move pages, which changes no value.
void api::cudaMemAdvise(Runtime& runtime, const void* pointer, size_t bytes) {
    const machine::Region* region = liveRegionAt(runtime, pointer, bytes);
    require(region != nullptr && region->kind == RegionKind::managed, cudaErrorInvalidValue,
            "It takes memory from cudaMallocManaged, and no more bytes than that has.");
}

void api::cudaMemPrefetchAsync(Runtime& runtime, const void* pointer, size_t bytes, bool isKnownDevice) {
    api::cudaMemAdvise(runtime, pointer, bytes);
    require(isKnownDevice, cudaErrorInvalidDevice);
}

void api::cudaStreamAttachMemAsync(Runtime& runtime, cudaStream_t, void* pointer, size_t bytes, unsigned) {
    api::cudaMemAdvise(runtime, pointer, bytes);
}

// There is one pool, and it keeps nothing back, so its settings change nothing.
void api::cudaDeviceGetDefaultMemPool(Runtime&, HostPointer<cudaMemPool_t> pool, int device) {
    constexpr uintptr_t only = uintptr_t{1} << 39;
    require(device == 0, cudaErrorInvalidDevice);
    pool.set(reinterpret_cast<cudaMemPool_t>(only));
}

void api::cudaMemPoolSetAttribute(Runtime&, cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    const bool isReadOnly =
        attribute == cudaMemPoolAttrUsedMemCurrent || attribute == cudaMemPoolAttrReservedMemCurrent;
    require(pool != nullptr && value != nullptr && !isReadOnly);
}

void api::cudaMemPoolTrimTo(Runtime&, cudaMemPool_t pool, size_t) {
    require(pool != nullptr);
}

} // namespace warpwise::engine
