#include "classroom/download/zip_reader.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace warpwise {
namespace {

void* reallocateWithin(void* limit, void* block, std::size_t count, std::size_t size) {
    return count * size > *static_cast<std::size_t*>(limit) ? nullptr : std::realloc(block, count * size);
}

} // namespace

ZipReader::ZipReader(OpenFile file, std::size_t& indexBytes) : file_(std::move(file)), largestAllocation_(indexBytes) {
    archive_.m_pAlloc_opaque = &largestAllocation_;
    archive_.m_pRealloc = reallocateWithin;
    archive_.m_pAlloc = [](void* limit, std::size_t count, std::size_t size) {
        return reallocateWithin(limit, nullptr, count, size);
    };
    if (std::fseek(file_.get(), 0, SEEK_SET) != 0) throw Unreadable("cannot be read");
    if (!mz_zip_reader_init_cfile(&archive_, file_.get(), 0, MZ_ZIP_FLAG_DO_NOT_SORT_CENTRAL_DIRECTORY)) {
        const mz_zip_error error = mz_zip_get_last_error(&archive_);
        if (error == MZ_ZIP_ALLOC_FAILED || error == MZ_ZIP_TOO_MANY_FILES) throw Unreadable("holds too many files");
        throw Unreadable("is damaged, or is not a zip");
    }
    indexBytes -= std::min(indexBytes, mz_zip_get_central_dir_size(&archive_));
    largestAllocation_ = std::numeric_limits<std::size_t>::max(); // What remains are buffers of a fixed size.
}

ZipReader::~ZipReader() {
    mz_zip_reader_end(&archive_);
}

std::string ZipReader::nameOf(unsigned member) {
    std::string name(mz_zip_reader_get_filename(&archive_, member, nullptr, 0), '\0');
    mz_zip_reader_get_filename(&archive_, member, name.data(), name.size());
    if (!name.empty()) name.pop_back();
    return name;
}

mz_zip_archive_file_stat ZipReader::statusOf(unsigned member) {
    mz_zip_archive_file_stat status;
    if (!mz_zip_reader_file_stat(&archive_, member, &status)) throw Unreadable("is damaged");
    return status;
}

Entry::Kind ZipReader::kindOf(unsigned member) {
    mz_zip_archive_file_stat status;
    // A damaged member counts as a file, so that only an attempt to read it fails.
    if (!mz_zip_reader_file_stat(&archive_, member, &status)) return Entry::Kind::file;
    const unsigned mode = status.m_external_attr >> 16;
    if (S_ISLNK(mode)) return Entry::Kind::link;
    // Any other mode is harmless, since a member is only ever bytes. `zip` marks what it read from a pipe as a FIFO.
    return status.m_is_directory ? Entry::Kind::folder : Entry::Kind::file;
}

std::uint64_t ZipReader::costOf(unsigned member) {
    const mz_zip_archive_file_stat status = statusOf(member);
    return std::max(status.m_comp_size, status.m_uncomp_size);
}

void ZipReader::read(unsigned member, const std::function<bool(std::string_view)>& take) {
    const mz_zip_archive_file_stat status = statusOf(member);
    if (status.m_is_encrypted) throw Unreadable("is protected by a password");
    if (!status.m_is_supported) throw Unreadable("is compressed by a method other than Deflate");

    struct Progress {
        const std::function<bool(std::string_view)>& take;
        std::uint64_t left;
        bool hasEnough = false;
    } progress{take, status.m_uncomp_size};
    const auto pass = [](void* state, mz_uint64, const void* piece, std::size_t size) -> std::size_t {
        Progress& soFar = *static_cast<Progress*>(state);
        if (size > soFar.left) return 0;
        soFar.left -= size;
        soFar.hasEnough = !soFar.take({static_cast<const char*>(piece), size});
        return soFar.hasEnough ? 0 : size;
    };
    const bool isWhole = mz_zip_reader_extract_to_callback(&archive_, member, pass, &progress, 0) && progress.left == 0;
    if (!isWhole && !progress.hasEnough) throw Unreadable("is damaged");
}

} // namespace warpwise
