#include "classroom/download/answers.h"

#include <algorithm>
#include <set>

#include "classroom/spelling.h"
#include "grader/settings.h"

namespace warpwise {
namespace {

constexpr std::size_t mostHeaders = 32;
constexpr std::size_t mostRivals = 8;
constexpr std::size_t mostListed = 20;

/// The name in lower case, and then with each "-1" or " (1)" taken off that a platform or a browser may have added.
std::vector<std::string> spellingsOf(const std::string& name) {
    std::vector<std::string> spellings{asciiLower(name)};
    const std::string extension = extensionOf(name);
    std::string stem = spellings[0].substr(0, name.size() - extension.size());
    while (spellings.size() < 4) {
        const bool isBracketed = stem.ends_with(')');
        const std::size_t start = stem.rfind(isBracketed ? '(' : '-');
        if (start == std::string::npos) break;
        if (!isDigits(stem.substr(start + 1, stem.size() - start - (isBracketed ? 2 : 1)))) break;
        stem = trimEnd(stem.substr(0, start));
        spellings.push_back(stem + extension);
    }
    return spellings;
}

bool liesInCourseFolder(const SentFile& file) {
    return std::ranges::any_of(file.folders, [](const std::string& folder) {
        const std::string name = asciiLower(folder);
        return name == ".skeleton" || name == "lessons" || name == "solutions";
    });
}

/// The number of the exercise in whose folder the file lies, at any depth.
std::string exerciseAround(const Assignment& assignment, const SentFile& file) {
    for (std::size_t i = file.folders.size(); i-- > 0;) {
        const std::string folder = asciiLower(file.folders[i]);
        std::string number = folder.substr(0, folder.find('-'));
        if (!isDigits(number)) continue;
        if (i > 0 && asciiLower(file.folders[i - 1]) == "exercises") return number.size() == 1 ? "0" + number : number;
        for (const AssignedExercise& exercise : assignment.exercises) {
            if (folder == asciiLower(exercise.unit.name) || folder == exercise.unit.number()) return number;
        }
    }
    return "";
}

/// What came with the exercises, and the whole of those that are not assigned.
bool isCourseFile(const Assignment& assignment, const SentFile& file, bool isInCheckout) {
    const std::string number = exerciseAround(assignment, file);
    if (number.empty()) return false;
    const bool isAssigned = std::ranges::any_of(
        assignment.exercises, [&](const AssignedExercise& exercise) { return exercise.unit.number() == number; });
    return (isInCheckout && !isAssigned) || file.folders.back() == ".skeleton" || file.name == "exercise.toml" ||
           file.name == "trials.cpp" || file.name == "expected.txt";
}

bool isHeader(const std::string& name) {
    const std::string extension = extensionOf(name);
    const bool isPlainName = name.size() < 200 && !name.starts_with('.') &&
                             std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == '/'; });
    return isPlainName && (extension == ".h" || extension == ".cuh" || extension == ".hpp");
}

void addIncludes(const std::string& source, std::set<std::string>& names) {
    for (std::size_t at = source.find("include"); at != std::string::npos; at = source.find("include", at + 1)) {
        const std::vector<std::string> parts = split(source.substr(at, 256), '"');
        if (parts.size() > 2 && trim(parts[0]) == "include" && isHeader(parts[1]) && names.size() < 256) {
            names.insert(parts[1]);
        }
    }
}

/// The name by which the sources include the header: it may have gained a suffix, and Windows ignores case.
std::string includedName(const std::string& name, const std::set<std::string>& includes) {
    if (includes.contains(name)) return name;
    for (const std::string& spelling : spellingsOf(name)) {
        for (const std::string& included : includes) {
            if (asciiLower(included) == spelling) return included;
        }
    }
    return name;
}

class Collector {
public:
    Collector(const Assignment& assignment, const Sender& sender)
        : assignment_(assignment), sent_(listSentFiles(sender.uploads)), remarks_(sender.remarks) {
        handin.student = sender.student;
        isInDoubt_ = sent_.isIncomplete;
        remarks_.insert(remarks_.end(), sent_.problems.begin(), sent_.problems.end());
    }

    void collect(const AssignedExercise& exercise, const fs::path& folder) {
        const std::vector<const SentFile*> best = bestFor(exercise);
        if (best.empty()) return;
        const SentFile& file = *best.front();
        const std::optional<std::string> source = read(file);
        const auto isSame = [&](const SentFile* rival) { return read(*rival) == source; };
        const bool isClear = source && best.size() <= mostRivals && std::all_of(best.begin() + 1, best.end(), isSame);
        if (!isClear) {
            if (source) undecided(best, "could equally be the answer to " + exercise.unit.label());
            isInDoubt_ = true;
            return;
        }
        fs::create_directories(folder);
        writeFile(folder / exercise.fileName, *source);
        copyHeaders(file, *source, folder);
        handin.answers[exercise.unit.number()] = {folder / exercise.fileName, file.entry.origin, file.upload->submitted,
                                                  file.upload->isMarkedLate};
    }

    /// To be called last.
    std::vector<std::string> remarks() {
        std::vector<std::string> unused;
        for (const SentFile& file : sent_.files) {
            if (accountedFor_.contains(&file)) continue;
            if (isCourseFile(assignment_, file, sent_.hasCourseFiles)) {
                sent_.hasCourseFiles = true;
            } else if (const std::string reason = whyUnused(file); !reason.empty()) {
                remarks_.push_back(file.entry.origin + " was not used: " + reason + ".");
            } else {
                unused.push_back(file.entry.origin);
            }
        }
        for (const AssignedExercise& exercise : assignment_.exercises) {
            if (!isInDoubt_ || handin.answers.contains(exercise.unit.number())) continue;
            handin.doubts[exercise.unit.number()] = exercise.fileName + " could not be picked out of what was sent.";
        }
        if (remarks_.size() > mostListed) {
            const std::size_t more = remarks_.size() - mostListed;
            remarks_.resize(mostListed);
            remarks_.push_back("And " + counted(more, "more such problem") + ".");
        }
        if (!unused.empty()) remarks_.push_back("Not used, as no exercise asks for it: " + listed(unused) + ".");
        if (sent_.hasCourseFiles) remarks_.emplace_back("The course's own files came along, and were not used.");
        if (remarks_.empty() && handin.answers.empty()) remarks_.emplace_back("There is no file in what was sent.");
        return remarks_;
    }

    Handin handin;

private:
    /// Those of the first rank. More than one means a tie.
    std::vector<const SentFile*> bestFor(const AssignedExercise& exercise) const {
        std::map<std::tuple<std::uint64_t, bool, bool, bool, long>, std::vector<const SentFile*>> ranks;
        for (const SentFile& file : sent_.files) {
            if (exercisesFor(assignment_, file) != std::vector{&exercise} || liesInCourseFolder(file)) continue;
            const bool isInPlace = !exerciseAround(assignment_, file).empty();
            const bool hasNoSuffix = file.name.size() == exercise.fileName.size();
            ranks[{file.upload->attempt, isInPlace, hasNoSuffix, file.name == exercise.fileName,
                   -std::ssize(file.folders)}]
                .push_back(&file);
        }
        return ranks.empty() ? std::vector<const SentFile*>{} : ranks.rbegin()->second;
    }

    /// One byte beyond the limit is enough for the grader to call a file too large.
    std::optional<std::string> read(const SentFile& file) {
        const bool isNew = accountedFor_.insert(&file).second;
        try {
            return file.entry.read(sourceLimit + 1);
        } catch (const Unreadable& reason) {
            if (isNew) remarks_.push_back(file.entry.origin + " " + reason.what() + ".");
            return std::nullopt;
        }
    }

    void undecided(const std::vector<const SentFile*>& files, const std::string& why) {
        std::vector<std::string> origins;
        origins.reserve(files.size());
        for (const SentFile* file : files) origins.push_back(file->entry.origin);
        accountedFor_.insert(files.begin(), files.end());
        remarks_.push_back("Each of these " + why + ", so none was used: " + listed(origins) + ".");
    }

    void copyHeaders(const SentFile& answer, const std::string& source, const fs::path& folder) {
        std::vector<const SentFile*> headers;
        for (const SentFile& file : sent_.files) {
            // A Blackboard attempt may build on the files of earlier ones, but not of later ones.
            const bool isLater = file.upload->submitted && file.upload->attempt > answer.upload->attempt;
            const bool isBeside =
                file.folders == answer.folders && (file.folders.empty() || file.upload == answer.upload);
            if (isBeside && !isLater && isHeader(file.name) && !isCourseHeader(file.name)) headers.push_back(&file);
        }
        std::ranges::stable_sort(headers, std::greater{}, [](const SentFile* file) {
            return std::pair(file->upload->attempt, -std::ssize(file->name));
        });
        headers.resize(std::min(headers.size(), mostHeaders));

        std::set<std::string> includes;
        addIncludes(source, includes);
        for (const SentFile* header : headers) addIncludes(read(*header).value_or(""), includes);
        for (const SentFile* header : headers) {
            const fs::path copy = folder / includedName(header->name, includes);
            const std::optional<std::string> text = read(*header);
            if (!text) continue;
            if (text->size() > sourceLimit) {
                remarks_.push_back(header->entry.origin + " was not used: it is larger than 1 MiB.");
            } else if (fs::exists(copy)) {
                remarks_.push_back(header->entry.origin + " was not used: another header of that name was.");
            } else {
                writeFile(copy, *text);
            }
        }
    }

    static bool isCourseHeader(const std::string& name) {
        const std::vector<std::string> spellings = spellingsOf(name);
        return std::ranges::find_first_of(spellings, courseHeaders) != spellings.end();
    }

    /// Empty for a file that has nothing to do with the assignment.
    std::string whyUnused(const SentFile& file) {
        if (isCourseHeader(file.name)) return "the course's own header of that name is";
        if (isHeader(file.name)) return "only the first 32 headers right beside an answer are";
        const std::vector<const AssignedExercise*> exercises = exercisesFor(assignment_, file);
        if (exercises.empty()) return "";
        if (liesInCourseFolder(file) || exercises.size() > 1) {
            isInDoubt_ = true; // It may be the student's own answer, which must not become a 0.
            return liesInCourseFolder(file) ? "nothing in a folder called .skeleton, lessons or solutions is"
                                            : "several exercises have a file of that name, and no folder says which";
        }
        const auto answer = handin.answers.find(exercises[0]->unit.number());
        return answer == handin.answers.end() ? "another file takes precedence" : answer->second.origin + " was";
    }

    const Assignment& assignment_;
    SentFiles sent_;
    std::vector<std::string> remarks_;
    std::set<const SentFile*> accountedFor_;
    bool isInDoubt_ = false;
};

} // namespace

std::vector<const AssignedExercise*> exercisesFor(const Assignment& assignment, const SentFile& file) {
    std::vector<const AssignedExercise*> exercises;
    for (const std::string& spelling : spellingsOf(file.name)) {
        for (const AssignedExercise& exercise : assignment.exercises) {
            if (asciiLower(exercise.fileName) == spelling) exercises.push_back(&exercise);
        }
        if (!exercises.empty()) break;
    }
    const std::string number = exercises.empty() ? "" : exerciseAround(assignment, file);
    std::erase_if(exercises,
                  [&](const auto* exercise) { return !number.empty() && exercise->unit.number() != number; });
    return exercises;
}

Handin collectAnswers(const Assignment& assignment, const Sender& sender, const fs::path& staging,
                      std::vector<Notice>& notices) {
    Collector collector(assignment, sender);
    for (const AssignedExercise& exercise : assignment.exercises) {
        collector.collect(exercise, staging / exercise.unit.number());
    }
    for (const std::string& remark : collector.remarks()) {
        notices.push_back({sender.student.label, shortened(remark, 2000)});
    }
    return collector.handin;
}

} // namespace warpwise
