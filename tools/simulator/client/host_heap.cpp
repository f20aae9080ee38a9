// Stands in front of the C library's malloc and free, and of the calls that hand memory to the kernel.
#include "simulator/client/host_heap.h"

#include "simulator/client/connection.h"
#include "simulator/machine/address.h"

#include <dlfcn.h>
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
};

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
    if (slot.pointer.load(std::memory_order_relaxed) == pointer) slot.pointer.store(nullptr, std::memory_order_relaxed);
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

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// The size that malloc or new was asked for, if the block is still remembered.
std::optional<size_t> sizeOfHeapBlock(const void* pointer) {
    const Slot& slot = slotOf(pointer);
    if (pointer == nullptr || slot.pointer != pointer) return std::nullopt;
    // Two threads may have written the slot at once, so the allocator must agree.
    const size_t size = slot.size;
    const size_t usable = malloc_usable_size(const_cast<void*>(pointer));
    constexpr size_t mostSlack = 4096 + 32;
    return size <= usable && usable - size <= mostSlack ? std::optional(size) : std::nullopt;
}

std::optional<size_t> roomInStackFrame(const void* pointer) {
    struct Search {
        uintptr_t address;
        std::optional<size_t> room;
    } search{reinterpret_cast<uintptr_t>(pointer), std::nullopt};
    if (search.address < reinterpret_cast<uintptr_t>(__builtin_frame_address(0))) return std::nullopt;
    const auto visitFrame = [](_Unwind_Context* frame, void* data) {
        auto& [address, room] = *static_cast<Search*>(data);
        if (_Unwind_GetCFA(frame) <= address) return _URC_NO_REASON;
        room = _Unwind_GetCFA(frame) - address;
        return _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visitFrame, &search);
    return search.room;
}

} // namespace

protocol::HostBlock measureHostBlock(const void* pointer) {
    constexpr uint64_t unknown = protocol::HostBlock::unknown;
    if (const std::optional<size_t> size = sizeOfHeapBlock(pointer)) return {*size};
    const std::optional<size_t> room = roomInStackFrame(pointer);
    const bool mayBePointer = room >= sizeof(void*) && reinterpret_cast<uintptr_t>(pointer) % alignof(void*) == 0;
    return {unknown, room.value_or(unknown),
            mayBePointer ? sizeOfHeapBlock(*static_cast<void* const*>(pointer)).value_or(unknown) : unknown};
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
    forget(pointer);
    return remember(__libc_realloc(pointer, size), size);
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
