#include "base/safe_files.h"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace warpwise {
namespace {

[[noreturn]] void failToWrite(const fs::path& file) {
    const int reason = errno;
    throw std::system_error(reason, std::generic_category(), "Could not write " + file.string());
}

} // namespace

fs::path writeNumberedFile(const fs::path& file, std::string_view bytes) {
    fs::create_directories(file.parent_path());
    for (int number = 1;; ++number) {
        fs::path numbered = file;
        numbered.replace_extension(std::to_string(number) + file.extension().string());
        const OpenFile out(std::fopen(numbered.c_str(), "wxe")); // "x" refuses a name that is taken.
        if (!out && errno == EEXIST) continue;
        if (!out) failToWrite(numbered);
        if (std::fwrite(bytes.data(), 1, bytes.size(), out.get()) == bytes.size() && std::fflush(out.get()) == 0 &&
            fsync(fileno(out.get())) == 0) {
            return numbered;
        }
        const int reason = errno;
        unlink(numbered.c_str());
        errno = reason;
        failToWrite(numbered);
    }
}

void replaceFile(const fs::path& file, std::string_view bytes) {
    fs::rename(writeNumberedFile(file.string() + ".tmp", bytes), file);
}

OpenFile lockFile(const fs::path& file) {
    fs::create_directories(file.parent_path());
    OpenFile lock(std::fopen(file.c_str(), "ae"));
    if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0) failToWrite(file);
    return lock;
}

} // namespace warpwise
