#include "classroom/download/sent_includes.h"

#include <algorithm>

#include "classroom/spelling.h"
#include "grader/settings.h"

namespace warpwise {
namespace {

constexpr std::size_t mostRivalHeaders = 8;

/// One byte beyond the limit is enough to call a file too large.
std::string bytesOf(const SentFile& file) {
    return file.entry.read(sourceLimit + 1);
}

fs::path folderOf(const SentFile& file) {
    return "/" + asciiLower(join(file.folders, "/"));
}

class Finder {
public:
    Finder(const Assignment& assignment, const Candidate& answer, const SentFiles& sent, const Survey& survey)
        : assignment_(assignment), answer_(answer), sent_(sent) {
        for (const Candidate& candidate : survey.candidates)
            attemptsWithAnswers_.insert(candidate.file->upload->attempt);
        for (const SentFile& file : sent.files) {
            if (&file == answer.file || file.upload->isTyped || liesInCourseFolder(file)) continue;
            if (!answer.exercise->givenFiles.empty() && isCourseFile(assignment, file, false)) continue;
            for (const std::string& spelling : spellingsOf(file.name)) bySpelling_.emplace(spelling, &file);
        }
    }

    SentSources gather() {
        const std::string bytes = bytesOf(*answer_.file);
        const auto find = [this](const fs::path& folder, const std::string& name) { return this->find(folder, name); };
        result_.used = {answer_.file};
        result_.set = gatherSources(answer_.exercise->fileName, bytes, find, {}, answer_.exercise->moreFiles);
        result_.needed = result_.used;
        if (const std::vector<std::string> spares = spareHeaders(); !spares.empty()) {
            result_.set = gatherSources(answer_.exercise->fileName, bytes, find, spares, answer_.exercise->moreFiles);
        }
        // The grader refuses a source by its size, which decoding must not change.
        if (bytes.size() > sourceLimit) result_.set = {.source = bytes, .included = {}, .notFound = {}, .excess = ""};
        return std::move(result_);
    }

private:
    /// Those beside the answer that nothing includes by name, in this version or another.
    std::vector<std::string> spareHeaders() const {
        std::set<std::string> included;
        for (const SentFile* file : result_.needed) included.insert(spellingsOf(file->name).back());
        std::vector<std::string> spares;
        for (const SentFile& file : sent_.files) {
            const bool isBeside = file.folders == answer_.file->folders && isHeader(file.name) && !isCourseHeader(file);
            if (isBeside && spares.size() < mostIncludedFiles && !included.contains(spellingsOf(file.name).back())) {
                spares.push_back(file.name);
            }
        }
        return spares;
    }

    /// A file that was sent later on its own corrects the answer. One that came with another answer belongs to that.
    int standingOf(const SentFile& file) const {
        const std::uint64_t attempt = file.upload->attempt;
        const std::uint64_t own = answer_.file->upload->attempt;
        if (attempt > own) return attemptsWithAnswers_.contains(attempt) ? 0 : 3;
        return attempt == own ? 2 : 1;
    }

    std::optional<LocalFile> find(const fs::path& folder, const std::string& name) {
        const fs::path home = folderOf(*answer_.file);
        const fs::path nearby = (folder / name).lexically_normal();
        const fs::path fromHome = fs::path(name).lexically_normal();
        const std::string leaf = nearby.filename();
        const auto liesAt = [&](const SentFile& file, const fs::path& path) {
            return folderOf(file) == (home / asciiLower(path)).lexically_normal().parent_path();
        };

        // A platform drops folders, so a file of the right name elsewhere is better than none.
        std::map<std::tuple<int, std::uint64_t, bool, bool, bool, bool>, std::vector<const SentFile*>> ranks;
        const auto [first, last] = bySpelling_.equal_range(asciiLower(leaf));
        for (auto match = first; match != last && std::distance(first, match) < 200; ++match) {
            const SentFile& file = *match->second;
            const bool isNearby = liesAt(file, nearby);
            const bool isAtHome = liesAt(file, fromHome);
            const std::string around = exerciseAround(assignment_, file);
            if (!isNearby && !isAtHome && !around.empty() && around != answer_.exercise->unit.number()) continue;
            ranks[{standingOf(file), file.upload->attempt, isNearby, isAtHome, file.name.size() == leaf.size(),
                   file.name == leaf}]
                .push_back(&file);
        }
        if (ranks.empty()) return std::nullopt;
        const std::vector<const SentFile*>& best = ranks.rbegin()->second;
        const std::optional<std::string> bytes = bytesOfAll(best, name);
        if (!bytes) return std::nullopt;
        if (bytes->size() <= sourceLimit) result_.used.insert(result_.used.end(), best.begin(), best.end());
        // A file keeps the first path by which it was asked for, so that #pragma once holds.
        const bool isAtHome = !liesAt(*best.front(), nearby) && liesAt(*best.front(), fromHome);
        return LocalFile{paths_.emplace(best.front(), isAtHome ? fromHome : nearby).first->second, *bytes};
    }

    /// Nothing unless they can be read and are all the same.
    std::optional<std::string> bytesOfAll(const std::vector<const SentFile*>& files, const std::string& name) {
        std::set<std::string> versions;
        for (const SentFile* file : files) {
            try {
                if (files.size() <= mostRivalHeaders) versions.insert(bytesOf(*file));
            } catch (const Unreadable& reason) {
                result_.problems[name] = file->entry.origin + " " + reason.what() + ".";
                return std::nullopt;
            }
        }
        if (versions.size() == 1) return *versions.begin();
        result_.problems[name] = "Several different files of that name were sent.";
        return std::nullopt;
    }

    const Assignment& assignment_;
    const Candidate& answer_;
    const SentFiles& sent_;
    std::set<std::uint64_t> attemptsWithAnswers_;
    std::multimap<std::string, const SentFile*> bySpelling_;
    std::map<const SentFile*, fs::path> paths_;
    SentSources result_;
};

} // namespace

SentSources gatherSent(const Assignment& assignment, const Candidate& answer, const SentFiles& sent,
                       const Survey& survey) {
    return Finder(assignment, answer, sent, survey).gather();
}

bool isCourseHeader(const SentFile& file) {
    const std::vector<std::string> spellings = spellingsOf(file.name);
    return std::ranges::find_first_of(spellings, courseHeaders) != spellings.end();
}

} // namespace warpwise
