#include "classroom/download/entry.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "classroom/download/zip_reader.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr std::size_t downloadIndexBytes = 32 << 20;

bool isJunk(const std::string& name) {
    static const std::set<std::string> junk = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini",       ".git",
                                               ".vscode",  ".idea",     ".vs",       ".ipynb_checkpoints"};
    return name.starts_with("._") || junk.contains(asciiLower(name));
}

OpenFile openOrdinaryFile(const std::string& path) {
    // Without O_NONBLOCK, a FIFO that took the file's place would make this wait for ever.
    const int descriptor = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) throw Unreadable("cannot be read: " + std::generic_category().message(errno));
    struct stat status {};
    OpenFile file(fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? fdopen(descriptor, "rb") : nullptr);
    if (file) return file;
    close(descriptor);
    throw Unreadable("is not an ordinary file");
}

OpenFile temporaryCopy(ZipReader& zip, unsigned member) {
    std::string path = fs::temp_directory_path() / "warpwise-zip-XXXXXX";
    OpenFile copy(fdopen(mkostemp(path.data(), O_CLOEXEC), "w+b"));
    if (copy) {
        unlink(path.c_str());
        zip.read(member, [&](std::string_view piece) {
            return std::fwrite(piece.data(), 1, piece.size(), copy.get()) == piece.size();
        });
    }
    if (!copy || std::fflush(copy.get()) != 0 || std::ferror(copy.get()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot unpack a zip to " + path);
    }
    return copy;
}

Entry childOf(const Entry& folder, std::string name, Entry::Kind kind) {
    Entry child;
    child.kind = kind;
    child.origin = pathOf(folder.origin, name);
    child.name = std::move(name);
    child.zip = folder.zip;
    child.depthInZip = folder.depthInZip + 1;
    return child;
}

std::vector<Entry> childrenOnDisk(const Entry& folder, std::size_t most) {
    static const std::map<fs::file_type, Entry::Kind> kinds = {{fs::file_type::regular, Entry::Kind::file},
                                                               {fs::file_type::directory, Entry::Kind::folder},
                                                               {fs::file_type::symlink, Entry::Kind::link}};
    std::vector<Entry> children;
    try {
        for (const fs::directory_entry& found : fs::directory_iterator(folder.onDisk)) {
            const std::string name = asUtf8(found.path().filename().string(), "CP1252");
            if (isJunk(name)) continue;
            if (children.size() == most) throw Unreadable("holds too many files");
            const auto kind = kinds.find(found.symlink_status().type());
            children.push_back(childOf(folder, name, kind == kinds.end() ? Entry::Kind::special : kind->second));
            children.back().onDisk = found.path();
        }
    } catch (const fs::filesystem_error& error) {
        throw Unreadable("cannot be read: " + error.code().message());
    }
    return children;
}

/// A member's path in parts. From where it leaves its folder, the rest is a single last part.
struct MemberPath {
    explicit MemberPath(std::string path) {
        std::ranges::replace(path, '\\', '/');
        const bool isAbsolute = path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/");
        for (std::size_t start = 0; start < path.size() && !escapes;) {
            std::string part = path.substr(start, path.find('/', start) - start);
            escapes = isAbsolute || part == "..";
            const std::size_t next = start + part.size() + 1;
            if (escapes || (!part.empty() && part != ".")) parts.push_back(escapes ? path.substr(start) : part);
            start = next;
        }
        isFolder = path.ends_with('/');
    }

    std::vector<std::string> parts;
    bool escapes = false;
    bool isFolder = false;
};

std::vector<Entry> childrenInZip(const Entry& folder, std::size_t most) {
    std::vector<Entry> children;
    std::map<std::string, std::size_t> subfolders;
    for (const unsigned member : folder.members) {
        const MemberPath path(folder.zip->nameOf(member));
        if (path.parts.size() <= folder.depthInZip) continue;
        std::string name = asUtf8(path.parts[folder.depthInZip], "CP437");
        if (isJunk(name)) continue;

        const bool isLast = path.parts.size() == folder.depthInZip + 1;
        Entry::Kind kind = Entry::Kind::folder;
        if (isLast && path.escapes) kind = Entry::Kind::escaping;
        if (isLast && !path.escapes && !path.isFolder) kind = folder.zip->kindOf(member);

        std::size_t place = children.size();
        if (kind == Entry::Kind::folder) place = subfolders.emplace(name, place).first->second;
        if (place == most) throw Unreadable("holds too many files");
        if (place == children.size()) children.push_back(childOf(folder, std::move(name), kind));
        children[place].members.push_back(member);
    }
    return children;
}

} // namespace

Entry Entry::top(const fs::path& download) {
    std::error_code error;
    Entry entry;
    entry.onDisk = fs::canonical(download, error);
    if (error) throw Unreadable("cannot be read: " + error.message());
    entry.name = asUtf8(fs::path(entry.onDisk).filename().string(), "CP1252");
    if (fs::is_directory(entry.onDisk)) return entry;
    Budget budget{.indexBytes = downloadIndexBytes};
    return entry.opened(budget);
}

std::vector<Entry> Entry::children(std::size_t most) const {
    std::vector<Entry> found = zip ? childrenInZip(*this, most) : childrenOnDisk(*this, most);
    std::ranges::stable_sort(found, {}, &Entry::name);
    return found;
}

Entry Entry::opened(Budget& budget) const {
    if (budget.archives == 0) throw Unreadable("is one zip too many");
    --budget.archives;
    if (zip) {
        const std::uint64_t cost = zip->costOf(members.front());
        if (cost > budget.unpackedBytes) throw Unreadable("is too large to unpack");
        budget.unpackedBytes -= cost;
    }
    Entry folder;
    folder.name = name;
    folder.origin = origin;
    folder.zip = std::make_shared<ZipReader>(zip ? temporaryCopy(*zip, members.front()) : openOrdinaryFile(onDisk),
                                             budget.indexBytes);
    folder.members.resize(folder.zip->memberCount());
    std::iota(folder.members.begin(), folder.members.end(), 0U);
    return folder;
}

std::string Entry::read(std::size_t most) const {
    std::string bytes;
    const auto take = [&](std::string_view piece) {
        bytes += piece.substr(0, most - bytes.size());
        return bytes.size() < most;
    };
    if (zip) {
        zip->read(members.front(), take);
        return bytes;
    }
    const OpenFile file = openOrdinaryFile(onDisk);
    char buffer[16384];
    while (std::feof(file.get()) == 0) {
        const std::size_t size = std::fread(buffer, 1, sizeof buffer, file.get());
        if (std::ferror(file.get()) != 0) throw Unreadable("cannot be read");
        if (!take({buffer, size})) break;
    }
    return bytes;
}

bool Entry::isZip() const {
    return kind == Kind::file && extensionOf(name) == ".zip";
}

bool Entry::isArchive() const {
    static const std::set<std::string> extensions = {".zip", ".zipx", ".rar", ".7z",  ".tar",
                                                     ".gz",  ".tgz",  ".xz",  ".bz2", ".zst"};
    return kind == Kind::file && extensions.contains(extensionOf(name));
}

std::string extensionOf(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : asciiLower(name.substr(dot));
}

std::string pathOf(const std::string& folder, const std::string& name) {
    return folder.empty() || name.empty() ? folder + name : folder + "/" + name;
}

} // namespace warpwise
