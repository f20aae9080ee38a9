#include "classroom/assignment/zip_writer.h"

#include <sys/stat.h>

#include <ctime>
#include <memory>
#include <stdexcept>

#include <miniz/miniz.h>

#include "base/safe_files.h"

namespace warpwise {
namespace {

void putLittleEndian(std::string& bytes, std::size_t at, unsigned value, int width) {
    for (int i = 0; i < width; ++i) bytes.at(at + i) = static_cast<char>(value >> (8 * i));
}

/// miniz records no permissions, so they are written into its central directory afterwards. Each entry there is a
/// fixed header and the member's path.
void setPermissions(std::string& zip, const std::vector<ZipMember>& members) {
    constexpr std::size_t headerSize = 46;
    constexpr std::size_t endRecordSize = 22;
    constexpr std::size_t madeByField = 4;
    constexpr std::size_t attributesField = 38;
    constexpr unsigned madeOnUnix = 0x0314;
    std::size_t at = zip.size() - endRecordSize;
    for (auto member = members.rbegin(); member != members.rend(); ++member) {
        at -= headerSize + member->path.size();
        if (zip.compare(at, 4, "PK\1\2") != 0) throw std::runtime_error("There is too much to put in one zip.");
        putLittleEndian(zip, at + madeByField, madeOnUnix, 2);
        putLittleEndian(zip, at + attributesField, (S_IFREG | (member->isExecutable ? 0755U : 0644U)) << 16U, 4);
    }
}

/// A zip's times have no zone, so today's would lie in the future for a reader further west, and upset make. With a
/// fixed one, the same members also give the same bytes.
std::time_t fixedTime() {
    std::tm time{};
    time.tm_year = 2020 - 1900;
    time.tm_mday = 1;
    time.tm_isdst = -1;
    return std::mktime(&time);
}

} // namespace

std::string bytesOfZip(const std::vector<ZipMember>& members) {
    mz_zip_archive archive{};
    const std::unique_ptr<mz_zip_archive, decltype(&mz_zip_writer_end)> closer(&archive, mz_zip_writer_end);
    const auto need = [&](mz_bool succeeded) {
        if (succeeded != MZ_FALSE) return;
        throw std::runtime_error(std::string("Could not make a zip: ") +
                                 mz_zip_get_error_string(mz_zip_get_last_error(&archive)));
    };
    need(mz_zip_writer_init_heap(&archive, 0, 0));
    std::time_t time = fixedTime();
    for (const ZipMember& member : members) {
        need(mz_zip_writer_add_mem_ex_v2(&archive, member.path.c_str(), member.bytes.data(), member.bytes.size(),
                                         nullptr, 0, MZ_DEFAULT_LEVEL, 0, 0, &time, nullptr, 0, nullptr, 0));
    }
    void* data = nullptr;
    std::size_t size = 0;
    need(mz_zip_writer_finalize_heap_archive(&archive, &data, &size));
    const std::unique_ptr<void, decltype(&mz_free)> owner(data, mz_free);
    std::string zip(static_cast<const char*>(data), size);
    setPermissions(zip, members);
    return zip;
}

void writeZip(const fs::path& file, const std::vector<ZipMember>& members) {
    replaceFile(fs::absolute(file), bytesOfZip(members));
}

} // namespace warpwise
