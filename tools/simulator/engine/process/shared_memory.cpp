#include "simulator/engine/process/shared_memory.h"

#include "simulator/machine/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <system_error>

namespace warpwise::engine {

// The limit on files' sizes counts for this file too. So the grader sets only the soft one, and it becomes hard here.
SharedMemory::SharedMemory() : file_(memfd_create("warpwise", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit lifted{limit.rlim_max, limit.rlim_max};
    const rlimit sealed{limit.rlim_cur, limit.rlim_cur};
    size_ = std::min<uint64_t>(limit.rlim_max, uint64_t{1} << 46);
    if (setrlimit(RLIMIT_FSIZE, &lifted) != 0 || ftruncate(file_.get(), static_cast<off_t>(size_)) != 0 ||
        setrlimit(RLIMIT_FSIZE, &sealed) != 0 ||
        fcntl(file_.get(), F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) != 0) {
        throw std::system_error(errno, std::generic_category(), "no memory to share with the program");
    }
    lseek(file_.get(), 0, SEEK_END); // so a stray write to the program's descriptor fails, and spares the mailbox
    heldWhenEmpty_ = bytesHeld();
    mailbox_ = allocate(sizeof(protocol::Mailbox));
}

SharedMemory::Piece SharedMemory::allocate(uint64_t bytes) {
    bytes = machine::roundUp(bytes, static_cast<uint64_t>(sysconf(_SC_PAGESIZE)));
    if (bytes > size_ - next_) throw std::bad_alloc();
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), static_cast<off_t>(next_));
    if (data == MAP_FAILED) throw std::bad_alloc();
    allocated_ += bytes;
    return {static_cast<uint8_t*>(data), std::exchange(next_, next_ + bytes), bytes};
}

void SharedMemory::release(const Piece& piece) {
    munmap(piece.data, piece.bytes);
    fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(piece.offset),
              static_cast<off_t>(piece.bytes));
    allocated_ -= piece.bytes;
}

uint64_t SharedMemory::bytesHeld() const {
    constexpr uint64_t bytesOfABlock = 512;
    struct stat facts {};
    fstat(file_.get(), &facts);
    return facts.st_blocks * bytesOfABlock;
}

bool SharedMemory::holdsMoreThanAllocated() const {
    constexpr uint64_t slackForHugePages = uint64_t{256} << 20;
    return bytesHeld() > heldWhenEmpty_ + allocated_ + slackForHugePages;
}

} // namespace warpwise::engine
