#include "grader/build_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <system_error>

#include <fmt/format.h>

#include "base/descriptor.h"
#include "base/hash.h"

namespace warpwise {
namespace {

/// So that a limit on bytes also limits the number of files.
constexpr std::size_t smallestEntry = 16384;

/// Spares a copy of some megabytes. A file that cannot be read is empty.
class MappedFile {
public:
    explicit MappedFile(const fs::path& path) {
        const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
        struct stat facts {};
        if (fstat(file.get(), &facts) != 0) return;
        const void* start = mmap(nullptr, facts.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.get(), 0);
        if (start != MAP_FAILED) bytes_ = {static_cast<const char*>(start), static_cast<std::size_t>(facts.st_size)};
    }
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile() {
        if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
    }

    std::string_view bytes() const { return bytes_; }

private:
    std::string_view bytes_;
};

constexpr std::size_t checksumLength = 16;

std::string checksumOf(Key key, std::string_view bytes) {
    return fmt::format("{:0{}x}", key.add(bytes).value(), checksumLength);
}

std::optional<std::string_view> contentOf(const MappedFile& entry, const Key& key) {
    if (entry.bytes().size() < checksumLength) return std::nullopt;
    const std::string_view content = entry.bytes().substr(0, entry.bytes().size() - checksumLength);
    return entry.bytes().ends_with(checksumOf(key, content)) ? std::optional(content) : std::nullopt;
}

void markUsed(const fs::path& file) {
    utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
}

/// What a killed process left half written grows old like any entry.
void trimTo(const fs::path& shelf, std::size_t room) {
    std::multimap<std::pair<time_t, long>, std::pair<fs::path, std::size_t>, std::greater<>> newestFirst;
    std::error_code gone;
    for (fs::directory_iterator entry(shelf, gone), end; entry != end; entry.increment(gone)) {
        struct stat facts {};
        if (stat(entry->path().c_str(), &facts) != 0) continue;
        newestFirst.insert({{facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec}, {entry->path(), facts.st_size}});
    }
    std::size_t taken = 0;
    for (const auto& [time, entry] : newestFirst) {
        taken += std::max(entry.second, smallestEntry);
        if (taken > room) fs::remove(entry.first, gone);
    }
}

bool writeAll(const Descriptor& file, std::string_view bytes) {
    return write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
}

} // namespace

Key& Key::add(std::string_view text) {
    value_ = stableHash(text, value_);
    return *this;
}

Key& Key::addContentOf(const fs::path& file) {
    const MappedFile mapped(file);
    return mapped.bytes().empty() ? add(readFile(file)) : add(mapped.bytes());
}

Key& Key::addIdentityOf(const fs::path& file) {
    struct stat facts {};
    if (stat(file.c_str(), &facts) != 0) return *this;
    return add(fmt::format("{} {} {} {}.{} {}.{}", file.string(), facts.st_ino, facts.st_size, facts.st_mtim.tv_sec,
                           facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec));
}

BuildCache::BuildCache(fs::path folder, std::size_t bytes, unsigned shelves)
    : folder_(std::move(folder)), bytesAShelf_(bytes / shelves), shelves_(shelves) {}

fs::path BuildCache::fileOf(const Key& key) const {
    return folder_ / fmt::format("{}/{:016x}", key.value() % shelves_, key.value());
}

std::optional<std::string> BuildCache::load(const Key& key) const {
    const MappedFile entry(fileOf(key));
    const auto content = contentOf(entry, key);
    if (!content) return std::nullopt;
    markUsed(fileOf(key));
    return std::string(*content);
}

std::optional<fs::path> BuildCache::find(const Key& key) const {
    if (!contentOf(MappedFile(fileOf(key)), key)) return std::nullopt;
    markUsed(fileOf(key));
    return fileOf(key);
}

void BuildCache::store(const Key& key, std::string_view bytes) const {
    const std::size_t size = std::max(bytes.size() + checksumLength, smallestEntry);
    if (size > bytesAShelf_) return;
    const fs::path file = fileOf(key);
    std::error_code failed;
    fs::create_directories(file.parent_path(), failed);
    trimTo(file.parent_path(), bytesAShelf_ - size);

    // An entry appears whole or not at all, and only its owner can read it: it may hold somebody's answer.
    std::string partial = file.string() + ".XXXXXX";
    const Descriptor writer(mkostemp(partial.data(), O_CLOEXEC));
    if (!writer.isOpen()) return;
    if (writeAll(writer, bytes) && writeAll(writer, checksumOf(key, bytes))) fs::rename(partial, file, failed);
    fs::remove(partial, failed);
}

} // namespace warpwise
