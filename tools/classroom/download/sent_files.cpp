#include "classroom/download/sent_files.h"

#include <algorithm>
#include <deque>
#include <set>

namespace warpwise {
namespace {

constexpr std::size_t deepestFolder = 24;
constexpr std::size_t longestPath = 1024;
constexpr int deepestArchive = 4;

bool isCheckout(const std::vector<Entry>& entries) {
    const auto has = [&](const char* name) {
        return std::ranges::any_of(entries, [&](const Entry& entry) { return entry.isFolder() && entry.name == name; });
    };
    return has("exercises") && (has("tools") || has("lessons"));
}

bool isPartOfCheckout(const std::string& name) {
    static const std::set<std::string> names = {"LICENSE",   "Makefile", "README.md", "assignment.toml", "assignments",
                                                "build",     "common",   "docs",      "lessons",         "solutions",
                                                "templates", "tests",    "tools"};
    return name.starts_with('.') || names.contains(name);
}

class Walk {
public:
    /// Breadth first, so that if the budget runs out, it is on what lies deepest.
    SentFiles through(const std::vector<Upload>& uploads) {
        for (const Upload& upload : uploads) waiting_.push_back({{upload.entry, &upload, {}, upload.name}, 0});
        for (; !waiting_.empty(); waiting_.pop_front()) {
            try {
                visit(waiting_.front());
            } catch (const Unreadable& reason) {
                const SentFile& file = waiting_.front().file;
                sent_.obstacles.push_back({file.upload, file.entry.origin + " " + reason.what() + ".", true});
            }
        }
        return std::move(sent_);
    }

private:
    struct Step {
        SentFile file;
        int archivesAround;
    };

    void visit(Step& step) {
        static const std::map<Entry::Kind, const char*> refusals = {
            {Entry::Kind::link, " is a link, which is never followed."},
            {Entry::Kind::special, " is not an ordinary file."},
            {Entry::Kind::escaping, " has a path that leads out of its folder."}};
        const Entry& entry = step.file.entry;
        if (refusals.contains(entry.kind)) {
            const bool mayBeAnswer = extensionOf(entry.name) == ".cu" || isArchiveName(entry.name);
            sent_.obstacles.push_back({step.file.upload, entry.origin + refusals.at(entry.kind), mayBeAnswer});
        } else if (entry.isFolder()) {
            enter(step, entry, step.archivesAround);
        } else if (entry.isArchive()) {
            if (step.archivesAround == deepestArchive) throw Unreadable("lies within too many archives");
            enter(step, entry.opened(budget_, step.file.name), step.archivesAround + 1);
        } else {
            // Some programs unpack a zip from Windows into files with the whole path for a name.
            const std::vector<std::string> parts = split(step.file.name, '\\');
            if (parts.size() > 1) {
                step.file.folders.insert(step.file.folders.end(), parts.begin(), parts.end() - 1);
                step.file.name = parts.back();
            }
            sent_.files.push_back(std::move(step.file));
        }
    }

    void enter(const Step& step, const Entry& folder, int archivesAround) {
        std::vector<std::string> folders = step.file.folders;
        if (!step.file.name.empty()) folders.push_back(step.file.name);
        if (folders.size() > deepestFolder || folder.origin.size() > longestPath) throw Unreadable("lies too deep");

        std::vector<Entry> children = folder.children(budget_.entries);
        budget_.entries -= children.size();
        if (isCheckout(children)) {
            sent_.hasCourseFiles = true;
            std::erase_if(children, [](const Entry& child) { return isPartOfCheckout(child.name); });
        }
        for (const Entry& child : children) {
            waiting_.push_back({{child, step.file.upload, folders, child.name}, archivesAround});
        }
    }

    Budget budget_;
    std::deque<Step> waiting_;
    SentFiles sent_;
};

} // namespace

SentFiles listSentFiles(const std::vector<Upload>& uploads, Platform platform) {
    SentFiles sent = Walk().through(uploads);
    for (SentFile& file : sent.files) {
        const bool mayBeRenamed = platform == Platform::canvas && file.folders.empty();
        file.nameAsSent = mayBeRenamed ? withoutCanvasSuffix(file.name) : file.name;
    }
    return sent;
}

} // namespace warpwise
