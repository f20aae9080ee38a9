#include "classroom/download/archive.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <limits>
#include <system_error>

#include <archive.h>
#include <archive_entry.h>
#include <miniz/miniz.h>

#include "classroom/download/file_names.h"
#include "classroom/spelling.h"
#include "grader/settings.h"

namespace warpwise {
namespace {

constexpr std::size_t pieceBytes = 16384;
constexpr std::size_t indexBytesOfAMember = 64; // Besides its path.
constexpr const char* tooLarge = "is too large to unpack";
constexpr const char* tooMany = "holds too many files";
constexpr const char* locked = "is protected by a password";

/// libarchive gives names in the thread's locale, and drops those that the locale cannot spell.
class Utf8Locale {
public:
    Utf8Locale() {
        static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        previous_ = uselocale(utf8);
    }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() { uselocale(previous_); }

private:
    locale_t previous_;
};

/// libarchive, reading an extent.
class Reader {
public:
    using Format = int (*)(archive*);

    /// A zip's whole index comes into memory before its first member, so at most `indexBytes` are read up to there.
    Reader(const Extent& packed, const std::vector<Format>& formats, std::uint64_t indexBytes)
        : packed_(packed), allowance_(indexBytes + 16 * pieceBytes) {
        for (const Format support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                                     archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
            support(get());
        }
        for (const Format support : formats) support(get());
        archive_read_set_callback_data(get(), this);
        archive_read_set_read_callback(get(), supply);
        archive_read_set_seek_callback(get(), seek);
        archive_read_set_skip_callback(get(), skip);
        if (archive_read_open1(get()) != ARCHIVE_OK) fail("is damaged, or is not an archive");
    }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() = default;

    archive* get() const { return archive_.get(); }
    bool isFormat(int format) const { return (archive_format(get()) & ARCHIVE_FORMAT_BASE_MASK) == format; }

    /// Null at the end.
    archive_entry* next() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(get(), &entry);
        if (status == ARCHIVE_EOF) return nullptr;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            fail(archive_read_has_encrypted_entries(get()) > 0 ? locked : "is damaged");
        }
        allowance_ = std::numeric_limits<std::uint64_t>::max();
        return entry;
    }

    /// More of the member: empty at its end, and nothing if it cannot be unpacked.
    std::optional<std::string_view> piece() {
        const la_ssize_t size = archive_read_data(get(), unpacked_, sizeof unpacked_);
        if (fault_) std::rethrow_exception(fault_);
        return size < 0 ? std::nullopt : std::optional(std::string_view(unpacked_, size));
    }

private:
    [[noreturn]] void fail(const char* reason) const {
        if (fault_) std::rethrow_exception(fault_);
        throw Unreadable(reason);
    }

    static la_ssize_t supply(archive*, void* reader, const void** bytes) {
        Reader& self = *static_cast<Reader*>(reader);
        try {
            if (self.allowance_ < pieceBytes) throw Unreadable(tooMany);
            self.supplied_ = self.packed_.read(self.position_, pieceBytes);
        } catch (...) {
            self.fault_ = std::current_exception(); // It must not pass through C.
            return ARCHIVE_FATAL;
        }
        self.allowance_ -= self.supplied_.size();
        self.position_ += self.supplied_.size();
        *bytes = self.supplied_.data();
        return std::ssize(self.supplied_);
    }

    static la_int64_t seek(archive*, void* reader, la_int64_t offset, int whence) {
        Reader& self = *static_cast<Reader*>(reader);
        const std::uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.position_ : self.packed_.size;
        if (base + offset > self.packed_.size) return ARCHIVE_FATAL;
        self.position_ = base + offset;
        return static_cast<la_int64_t>(self.position_);
    }

    static la_int64_t skip(archive* from, void* reader, la_int64_t bytes) {
        return seek(from, reader, bytes, SEEK_CUR) < 0 ? 0 : bytes;
    }

    Extent packed_;
    std::uint64_t allowance_;
    std::uint64_t position_ = 0;
    std::string supplied_;
    char unpacked_[pieceBytes]{};
    std::exception_ptr fault_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

void charge(std::uint64_t& left, std::uint64_t cost, const char* refusal) {
    if (cost > left) throw Unreadable(refusal);
    left -= cost;
}

/// libarchive ignores gzip's checksum, and a tar has none for its files, so damage would pass for the student's typing.
void verifyGzip(const Extent& packed, std::uint64_t allowance) {
    Reader reader(packed, {archive_read_support_format_raw}, packed.size);
    reader.next();
    std::uint32_t trailer[2] = {}; // The checksum and the length.
    for (auto piece = reader.piece(); piece && !piece->empty(); piece = reader.piece()) {
        charge(allowance, piece->size(), tooLarge);
        trailer[0] = mz_crc32(trailer[0], reinterpret_cast<const unsigned char*>(piece->data()), piece->size());
        trailer[1] += piece->size();
    }
    // Some tars pad the file after the trailer.
    const std::string end = packed.read(packed.size - std::min<std::uint64_t>(packed.size, pieceBytes), pieceBytes);
    if (!contains(end, {reinterpret_cast<const char*>(trailer), sizeof trailer})) throw Unreadable("is damaged");
}

Entry::Kind kindOf(archive_entry* entry, bool isZip) {
    const auto type = archive_entry_filetype(entry);
    if (type == AE_IFLNK || archive_entry_hardlink(entry) != nullptr) return Entry::Kind::link;
    if (type == AE_IFDIR) return Entry::Kind::folder;
    // A zip's member is only ever bytes, whatever its mode says.
    return type == AE_IFREG || isZip ? Entry::Kind::file : Entry::Kind::special;
}

[[noreturn]] void failToSpool() {
    const int reason = errno;
    throw std::system_error(reason, std::generic_category(),
                            "Could not unpack an archive into " + fs::temp_directory_path().string());
}

int newSpool() {
    std::string path = fs::temp_directory_path() / "warpwise-spool-XXXXXX";
    const int spool = mkostemp(path.data(), O_CLOEXEC);
    if (spool < 0) failToSpool();
    unlink(path.c_str());
    return spool;
}

void append(Extent& extent, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto end = static_cast<off_t>(extent.start + extent.size);
        const ssize_t written = pwrite(extent.descriptor, bytes.data(), bytes.size(), end);
        if (written <= 0) failToSpool();
        extent.size += written;
        bytes.remove_prefix(written);
    }
}

/// Gives the member's problem, if it has one.
const char* unpack(Reader& reader, archive_entry* entry, Archive::Member& member, Budget& budget) {
    if (archive_entry_is_encrypted(entry) != 0) return locked;
    const bool isWantedWhole = isArchiveName(member.path);
    const std::uint64_t most = isWantedWhole ? Budget().unpackedBytes : sourceLimit;
    const std::uint64_t stated = archive_entry_size(entry);
    if (isWantedWhole && stated > most) return tooLarge;
    while (member.bytes.size <= most) {
        const std::optional<std::string_view> piece = reader.piece();
        if (!piece) return "is damaged, or packed by an unusual method";
        if (piece->empty())
            return archive_entry_size_is_set(entry) && member.bytes.size != stated ? "is damaged" : nullptr;
        charge(budget.unpackedBytes, piece->size(), tooLarge);
        append(member.bytes, *piece);
    }
    return isWantedWhole ? tooLarge : nullptr;
}

} // namespace

std::string Extent::read(std::uint64_t from, std::size_t most) const {
    std::string bytes(std::min<std::uint64_t>(most, size - std::min(from, size)), '\0');
    const ssize_t count = pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(start + from));
    if (count < 0) throw std::system_error(errno, std::generic_category(), "Could not read a submission");
    bytes.resize(count);
    return bytes;
}

Archive::Archive(const Extent& packed, const std::string& name, Budget& budget) : spool_(newSpool()) {
    const Utf8Locale locale;
    std::vector<Reader::Format> formats = {archive_read_support_format_zip_seekable, archive_read_support_format_tar,
                                           archive_read_support_format_7zip, archive_read_support_format_rar,
                                           archive_read_support_format_rar5};
    if (isCompressedName(name)) formats.push_back(archive_read_support_format_raw);
    Reader reader(packed, formats, budget.indexBytes);
    if (archive_filter_code(reader.get(), 0) == ARCHIVE_FILTER_GZIP) verifyGzip(packed, budget.unpackedBytes);

    std::uint64_t spooled = 0;
    while (archive_entry* entry = reader.next()) {
        const bool isZip = reader.isFormat(ARCHIVE_FORMAT_ZIP);
        const char* stored = archive_entry_pathname(entry);
        Member member{asUtf8(stored != nullptr ? stored : "?", isZip ? "CP437" : "CP1252"), kindOf(entry, isZip)};
        if (reader.isFormat(ARCHIVE_FORMAT_RAW)) {
            if (archive_filter_count(reader.get()) == 1) throw Unreadable("is damaged, or is not an archive");
            member.path = name.substr(0, name.rfind('.'));
        }
        std::ranges::replace(member.path, '\\', '/');
        charge(budget.indexBytes, member.path.size() + indexBytesOfAMember, tooMany);

        member.bytes = {spool_.get(), spooled, 0};
        if (member.kind == Entry::Kind::file && std::ranges::none_of(split(member.path, '/'), isJunk)) {
            member.problem = unpack(reader, entry, member, budget);
        }
        spooled += member.bytes.size;
        // Only a zip lets a reader jump. Elsewhere, what is passed over is still unpacked.
        const std::uint64_t stated = archive_entry_size(entry);
        if (!isZip) charge(budget.unpackedBytes, stated - std::min(stated, member.bytes.size), tooLarge);
        members_.push_back(std::move(member));
    }
}

} // namespace warpwise
