#include "classroom/download/entry.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "classroom/download/archive.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

/// A file's bytes, on disk or in an archive's spool.
class OpenEntry {
public:
    explicit OpenEntry(const Entry& entry) {
        if (entry.archive) {
            const Archive::Member& member = entry.archive->members()[entry.members.front()];
            if (member.problem != nullptr) throw Unreadable(member.problem);
            bytes = member.bytes;
            return;
        }
        // Without O_NONBLOCK, a FIFO that took the file's place would make this wait for ever.
        file_ = Descriptor(open(entry.onDisk.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        if (!file_.isOpen()) throw Unreadable("cannot be read: " + std::generic_category().message(errno));
        struct stat status {};
        if (fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) throw Unreadable("is not an ordinary file");
        bytes = {file_.get(), 0, static_cast<std::uint64_t>(status.st_size)};
    }

    Extent bytes;

private:
    Descriptor file_;
};

Entry childOf(const Entry& folder, std::string name, Entry::Kind kind) {
    Entry child;
    child.kind = kind;
    child.origin = pathOf(folder.origin, name);
    child.name = std::move(name);
    child.archive = folder.archive;
    child.depthInArchive = folder.depthInArchive + 1;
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
    explicit MemberPath(const std::string& path) {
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

std::vector<Entry> childrenInArchive(const Entry& folder, std::size_t most) {
    std::vector<Entry> children;
    std::map<std::string, std::size_t> subfolders;
    for (const unsigned member : folder.members) {
        const MemberPath path(folder.archive->members()[member].path);
        if (path.parts.size() <= folder.depthInArchive) continue;
        std::string name = path.parts[folder.depthInArchive];
        if (isJunk(name)) continue;

        const bool isLast = path.parts.size() == folder.depthInArchive + 1;
        Entry::Kind kind = Entry::Kind::folder;
        if (isLast && path.escapes) kind = Entry::Kind::escaping;
        if (isLast && !path.escapes && !path.isFolder) kind = folder.archive->members()[member].kind;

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
    return fs::is_directory(entry.onDisk) ? entry : entry.openedAsDownload();
}

std::vector<Entry> Entry::children(std::size_t most) const {
    std::vector<Entry> found = archive ? childrenInArchive(*this, most) : childrenOnDisk(*this, most);
    std::ranges::stable_sort(found, {}, &Entry::name);
    return found;
}

Entry Entry::opened(Budget& budget, const std::string& ownName) const {
    if (budget.archives == 0) throw Unreadable("is one archive too many");
    --budget.archives;
    Entry folder;
    folder.name = name;
    folder.origin = origin;
    folder.archive = std::make_shared<const Archive>(OpenEntry(*this).bytes, ownName, budget);
    folder.members.resize(folder.archive->members().size());
    std::iota(folder.members.begin(), folder.members.end(), 0U);
    return folder;
}

Entry Entry::openedAsDownload() const {
    // Sources shrink to about a fifth, and students' own archives not at all.
    Budget budget{.indexBytes = 32 << 20};
    budget.unpackedBytes += 16 * OpenEntry(*this).bytes.size;
    // What is certainly the download has room for a few students who each fill their own bounds.
    if (origin.empty()) budget.unpackedBytes += 4 * Budget().unpackedBytes;
    return opened(budget, name);
}

std::string Entry::read(std::size_t most) const {
    return OpenEntry(*this).bytes.read(0, most);
}

std::string pathOf(const std::string& folder, const std::string& name) {
    return folder.empty() || name.empty() ? folder + name : folder + "/" + name;
}

} // namespace warpwise
