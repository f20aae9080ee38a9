#include "classroom/grading/headroom.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>

#include <fmt/format.h>

#include "base/descriptor.h"
#include "base/process.h"
#include "base/scratch.h"

namespace warpwise {
namespace {

/// Several times what an ordinary answer's builds and trials take.
constexpr std::size_t diskNeeded = 64 * mebibyte;
constexpr std::size_t filesNeeded = 500;

/// No tool writes this much between two looks of the watch, fails, and deletes it again.
constexpr std::size_t diskLowWater = 16 * mebibyte;
constexpr std::chrono::milliseconds betweenLooks(10);

bool hasRoom(const std::filesystem::path& folder, std::size_t bytes) {
    struct statvfs disk {};
    if (statvfs(folder.c_str(), &disk) != 0) return false;
    // Some file systems count neither.
    return (disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= bytes) &&
           (disk.f_files == 0 || disk.f_favail >= filesNeeded);
}

/// A quota does not show in the free space.
bool canReserve(const Scratch& scratch, std::size_t bytes) {
    rlimit largestFile{};
    if (getrlimit(RLIMIT_FSIZE, &largestFile) == 0 && largestFile.rlim_cur < bytes) return false;
    const Descriptor file(open((scratch / "room").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    return fallocate(file.get(), 0, 0, static_cast<off_t>(bytes)) == 0 || errno == EOPNOTSUPP;
}

std::string tooLittleDisk() {
    return fmt::format("The temporary folder had too little room to grade in: it needs {} MiB and {} files free. Make "
                       "room there, or name another with TMPDIR.",
                       diskNeeded / mebibyte, filesNeeded);
}

} // namespace

std::optional<std::string> shortageOfDisk() {
    // One at a time, or the workers' probes would take the room from each other.
    static std::mutex probing;
    const std::lock_guard turn(probing);
    const Scratch scratch;
    if (hasRoom(scratch.path(), diskNeeded) && canReserve(scratch, diskNeeded - 2 * diskLowWater)) return std::nullopt;
    return tooLittleDisk();
}

std::optional<std::string> shortageOfAddressSpace(std::size_t bytes) {
    void* room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room != MAP_FAILED && munmap(room, bytes) == 0) return std::nullopt;
    return fmt::format("This machine does not let a process have the {} MiB of memory that an answer may use. Is "
                       "ulimit -v or -d set?",
                       bytes / mebibyte);
}

DiskWatch::DiskWatch()
    : watcher_([this, folder = Scratch().path().parent_path()](const std::stop_token& stop) {
          std::mutex idle;
          std::unique_lock lock(idle);
          std::condition_variable_any never;
          do {
              if (!hasRoom(folder, diskLowWater)) ranLow_ = true;
              never.wait_for(lock, stop, betweenLooks, [] { return false; });
          } while (!stop.stop_requested());
      }) {}

std::optional<std::string> DiskWatch::shortage() const {
    return ranLow_ ? tooLittleDisk() : shortageOfDisk();
}

} // namespace warpwise
