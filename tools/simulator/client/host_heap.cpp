// Stands in front of the C library's malloc and free, and of the calls that hand memory to the kernel.
#include "simulator/client/host_heap.h"

#include "simulator/client/connection.h"
#include "simulator/machine/address.h"

#include <malloc.h>
#include <unistd.h>
#include <unwind.h>
#include <cstdio>
#include <optional>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names for its own allocator
extern "C" void* __libc_malloc(size_t size);
extern "C" void* __libc_calloc(size_t count, size_t size);
extern "C" void* __libc_realloc(void* pointer, size_t size);
extern "C" void __libc_free(void* pointer);
// NOLINTEND(bugprone-reserved-identifier)

namespace warpwise::client {
namespace {

// A newer block may take an older one's slot. Forgetting only loses a check, and it needs no lock.
struct Slot {
    std::atomic<const void*> pointer;
    std::atomic<size_t> size;
    std::atomic<uint64_t> life; // changes when the block is freed
};

constexpr size_t freed = SIZE_MAX;

constexpr unsigned slotBits = 14;
std::array<Slot, 1 << slotBits> slots;

Slot& slotOf(const void* pointer) {
    return slots[reinterpret_cast<uintptr_t>(pointer) * 0x9e3779b97f4a7c15 >> (64 - slotBits)];
}

void* remember(void* pointer, size_t size) {
    Slot& slot = slotOf(pointer);
    slot.size.store(size, std::memory_order_relaxed);
    slot.pointer.store(pointer, std::memory_order_relaxed);
    return pointer;
}

void forget(const void* pointer) {
    Slot& slot = slotOf(pointer);
    if (slot.pointer.load(std::memory_order_relaxed) != pointer) return;
    slot.size.store(freed, std::memory_order_relaxed);
    slot.life.fetch_add(1, std::memory_order_relaxed);
}

// A system call does not fault on a guarded page: it just fails. So the guard is asked first, and stands aside.
template <class Call>
auto withGuardAside(const void* buffer, size_t bytes, bool writes, Call systemCall) {
    const auto address = reinterpret_cast<uint64_t>(buffer);
    if (!machine::address::isGlobal(address) || bytes == 0) return systemCall();
    if (remote::openForSystemCall(buffer, bytes, writes) != cudaSuccess)
        static_cast<void>(*static_cast<const volatile char*>(buffer)); // faults, and is reported as any other touch
    const auto result = systemCall();
    remote::closeGuard();
    return result;
}

// The size that malloc or new was asked for, if the block is still remembered.
std::optional<size_t> sizeOfHeapBlock(const void* pointer) {
    const Slot& slot = slotOf(pointer);
    if (pointer == nullptr || slot.pointer != pointer || slot.size == freed) return std::nullopt;
    // Two threads may have written the slot at once, so the allocator must agree.
    const size_t size = slot.size;
    const size_t usable = malloc_usable_size(const_cast<void*>(pointer));
    constexpr size_t mostSlack = 4096 + 32;
    return size <= usable && usable - size <= mostSlack ? std::optional(size) : std::nullopt;
}

void findStackFrame(const void* pointer, protocol::HostBlock& block) {
    struct Search {
        uintptr_t address;
        protocol::HostBlock& block;
    } search{reinterpret_cast<uintptr_t>(pointer), block};
    if (search.address < reinterpret_cast<uintptr_t>(__builtin_frame_address(0))) return;
    const auto visitFrame = [](_Unwind_Context* frame, void* data) {
        auto& [address, found] = *static_cast<Search*>(data);
        if (_Unwind_GetCFA(frame) <= address) return _URC_NO_REASON;
        found.roomInFrame = _Unwind_GetCFA(frame) - address;
        found.frameLife = _Unwind_GetCFA(frame) * 31 + _Unwind_GetIP(frame); // where its function will return to
        return _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visitFrame, &search);
}

} // namespace

protocol::HostBlock measureHostBlock(const void* pointer) {
    constexpr uint64_t unknown = protocol::HostBlock::unknown;
    protocol::HostBlock block{.heapBytes = sizeOfHeapBlock(pointer).value_or(unknown),
                              .addressInFile = addressInFile(pointer)};
    if (const Slot& slot = slotOf(pointer); slot.pointer == pointer) block.heapLife = slot.life + 1;
    if (block.heapBytes == unknown) findStackFrame(pointer, block);
    if (block.frameLife != 0 && block.roomInFrame >= sizeof(void*) &&
        reinterpret_cast<uintptr_t>(pointer) % alignof(void*) == 0)
        block.pointeeHeapBytes = sizeOfHeapBlock(*static_cast<void* const*>(pointer)).value_or(unknown);
    return block;
}

} // namespace warpwise::client

using namespace warpwise::client;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's parameters have reserved names
EXPORTED void* malloc(size_t size) noexcept {
    return remember(__libc_malloc(size), size);
}

EXPORTED void* calloc(size_t count, size_t size) noexcept {
    return remember(__libc_calloc(count, size), count * size);
}

EXPORTED void* realloc(void* pointer, size_t size) noexcept {
    const auto before = reinterpret_cast<uintptr_t>(pointer);
    void* moved = __libc_realloc(pointer, size);
    if (reinterpret_cast<uintptr_t>(moved) != before && (moved != nullptr || size == 0))
        forget(reinterpret_cast<void*>(before));
    return remember(moved, size);
}

EXPORTED void free(void* pointer) noexcept {
    if (warpwise::machine::address::isGlobal(reinterpret_cast<uint64_t>(pointer))) {
        remote::reportHostFree(pointer);
        return;
    }
    forget(pointer);
    __libc_free(pointer);
}

// Under other names, since the library's headers may define these inline.
EXPORTED size_t guardedFread(void* buffer, size_t size, size_t count, FILE* file) __asm__("fread");
EXPORTED size_t guardedFwrite(const void* buffer, size_t size, size_t count, FILE* file) __asm__("fwrite");
EXPORTED ssize_t guardedRead(int file, void* buffer, size_t bytes) __asm__("read");
EXPORTED ssize_t guardedWrite(int file, const void* buffer, size_t bytes) __asm__("write");

size_t guardedFread(void* buffer, size_t size, size_t count, FILE* file) {
    static const auto next = original<decltype(guardedFread)>("fread");
    return withGuardAside(buffer, size * count, true, [&] { return next(buffer, size, count, file); });
}

size_t guardedFwrite(const void* buffer, size_t size, size_t count, FILE* file) {
    static const auto next = original<decltype(guardedFwrite)>("fwrite");
    return withGuardAside(buffer, size * count, false, [&] { return next(buffer, size, count, file); });
}

ssize_t guardedRead(int file, void* buffer, size_t bytes) {
    static const auto next = original<decltype(guardedRead)>("read");
    return withGuardAside(buffer, bytes, true, [&] { return next(file, buffer, bytes); });
}

ssize_t guardedWrite(int file, const void* buffer, size_t bytes) {
    static const auto next = original<decltype(guardedWrite)>("write");
    return withGuardAside(buffer, bytes, false, [&] { return next(file, buffer, bytes); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
