#include "classroom/download/answers.h"

#include <algorithm>
#include <set>

#include "classroom/download/sent_includes.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

using Candidates = std::vector<Candidate>;

constexpr std::size_t mostRivals = 8;
constexpr std::size_t mostListed = 20;
constexpr std::size_t mostCauses = 3;

std::uint64_t attemptOf(const Candidate& candidate) {
    return candidate.file->upload->attempt;
}

/// Keeps those that pass, unless none does.
void preferThose(Candidates& candidates, const auto& passes) {
    if (std::ranges::any_of(candidates, passes)) std::erase_if(candidates, std::not_fn(passes));
}

/// Canvas numbers files and not attempts, so a later file may have come along with an earlier one. It replaces that
/// only if it has the same name, or the very name that was asked for.
bool replaces(const Candidate& later, const Candidate& earlier, Platform platform) {
    return attemptOf(later) > attemptOf(earlier) &&
           (platform != Platform::canvas || later.sign >= Sign::nameInOtherCase ||
            later.file->nameAsSent == earlier.file->nameAsSent);
}

/// The best, and then those that could as well be meant.
Candidates finalists(Candidates candidates, Platform platform) {
    preferThose(candidates, [](const Candidate& one) { return one.isStarted; });
    preferThose(candidates, [](const Candidate& one) { return one.sign > Sign::nameAlone; });
    std::erase_if(candidates, [&, all = candidates](const Candidate& one) {
        return std::ranges::any_of(all, [&](const Candidate& other) { return replaces(other, one, platform); });
    });
    const auto rankOf = [](const Candidate& one) {
        return std::tuple(one.sign >= Sign::nameInOtherCase, one.isInPlace, one.sign, -std::ssize(one.file->folders));
    };
    std::ranges::stable_sort(candidates, std::greater{}, rankOf);
    if (candidates.empty()) return {};
    std::erase_if(candidates, [&, best = candidates.front()](const Candidate& one) {
        // Such as scale_add_final.cu, against old/scale_add.cu.
        const bool isInFront =
            one.sign >= Sign::alteredName && !best.isInPlace && one.file->folders.size() < best.file->folders.size();
        return rankOf(one) != rankOf(best) && !isInFront && attemptOf(one) <= attemptOf(best);
    });
    if (!candidates.front().isStarted) candidates.resize(1); // They all earn nothing.
    return candidates;
}

class Collector {
public:
    Collector(const Download& download, const Sender& sender)
        : download_(download),
          sent_(listSentFiles(sender.uploads, download.platform)),
          survey_(surveySources(download.assignment, download.wanted, sent_)),
          remarks_(sender.remarks) {
        handin_.student = sender.student;
        std::vector<Upload> uploads = sender.uploads;
        std::ranges::stable_sort(uploads, std::greater{}, &Upload::attempt);
        for (const Upload& upload : uploads) handin_.uploads.push_back(upload.entry.name);
        for (const Obstacle& obstacle : sent_.obstacles) remarks_.push_back(obstacle.sentence);
    }

    Handin collect(const fs::path& staging) {
        std::map<const AssignedExercise*, Choice> choices;
        for (const AssignedExercise& exercise : download_.assignment.exercises) choices[&exercise] = choose(exercise);
        // Only now is it known which files are parts of an answer, and so cast no doubt on another.
        for (const AssignedExercise& exercise : download_.assignment.exercises) {
            const Choice& choice = choices.at(&exercise);
            const std::string number = exercise.unit.number();
            if (const std::string doubt = doubtAbout(exercise, choice); !doubt.empty()) {
                handin_.doubts[number] = shortened(doubt, 2000);
            } else if (choice.sources) {
                handin_.answers[number] = stage(*choice.sources, staging / number / exercise.fileName);
            }
        }
        return handin_;
    }

    /// To be called last.
    std::vector<std::string> remarks() {
        std::map<const SentFile*, std::string> reasons;
        for (const Suspect& suspect : survey_.suspects) reasons[suspect.file] = "it " + suspect.problem;
        for (const Candidate& candidate : survey_.candidates) {
            const auto answer = handin_.answers.find(candidate.exercise->unit.number());
            reasons[candidate.file] = !candidate.isStarted              ? "it has none of the student's code"
                                      : answer == handin_.answers.end() ? "another file takes precedence"
                                                                        : answer->second.origin + " was";
        }
        std::vector<std::string> unused;
        for (const SentFile& file : sent_.files) {
            if (accountedFor_.contains(&file)) continue;
            if (isHeader(file.name)) reasons[&file] = "no answer includes it, or another of its name was taken";
            if (isCourseHeader(file)) reasons[&file] = "the course's own header of that name is";
            if (file.upload->isTyped) reasons[&file] = "it is text or a link, and not a file";
            if (isCourseFile(download_.assignment, file, sent_.hasCourseFiles)) {
                sent_.hasCourseFiles = true;
            } else if (reasons.contains(&file)) {
                remarks_.push_back(file.entry.origin + " was not used: " + reasons.at(&file) + ".");
            } else {
                unused.push_back(file.entry.origin);
            }
        }
        if (remarks_.size() > mostListed) {
            const std::size_t more = remarks_.size() - mostListed;
            remarks_.resize(mostListed);
            remarks_.push_back("And " + counted(more, "more such problem") + ".");
        }
        if (!unused.empty()) remarks_.push_back("Not used, as no exercise asks for it: " + listed(unused) + ".");
        if (sent_.hasCourseFiles) remarks_.emplace_back("The course's own files came along, and were not used.");
        if (remarks_.empty() && sent_.files.empty()) remarks_.emplace_back("There is no file in what was sent.");
        return remarks_;
    }

private:
    struct Choice {
        std::optional<SentSources> sources{};
        bool isStarted = false;
        std::string problem{}; ///< Why there are no sources, although there were candidates.
    };

    Choice choose(const AssignedExercise& exercise) {
        Candidates candidates = survey_.candidates;
        std::erase_if(candidates, [&](const Candidate& one) { return one.exercise != &exercise; });
        const Candidates best = finalists(candidates, download_.platform);
        if (best.empty()) return {};

        std::vector<std::string> origins;
        for (const Candidate& candidate : best) {
            origins.push_back(candidate.file->entry.origin);
            accountedFor_.insert(candidate.file);
        }
        const std::string tie = "Each of these could equally be the answer to " + exercise.unit.label() +
                                ", so none was used: " + listed(origins) + ".";
        if (best.size() > mostRivals) return {.problem = tie};
        std::optional<SentSources> chosen;
        for (const Candidate& candidate : best) {
            try {
                SentSources sources = gatherSent(download_.assignment, candidate, sent_, survey_);
                accountedFor_.insert(sources.used.begin(), sources.used.end());
                included_.insert(sources.needed.begin() + 1, sources.needed.end());
                if (!chosen) {
                    chosen = std::move(sources);
                } else if (sources.set.source != chosen->set.source || sources.set.included != chosen->set.included) {
                    return {.problem = tie};
                }
            } catch (const Unreadable& reason) {
                return {.problem = candidate.file->entry.origin + " " + reason.what() + "."};
            }
        }
        if (!chosen->set.excess.empty()) return {.problem = origins[0] + " cannot be graded. " + chosen->set.excess};
        if (best.front().sign == Sign::function || best.front().sign == Sign::nameAlone) {
            remarks_.push_back(origins[0] + " was taken for " + exercise.fileName + ".");
        }
        for (const std::string& part : exercise.moreFiles) {
            if (!chosen->set.included.contains(part))
                remarks_.push_back(part + " was not sent. Where it is graded, the skeleton's stands in for it.");
        }
        return {std::move(chosen), best.front().isStarted};
    }

    /// Empty if the choice is to be graded, or the answer is plainly absent.
    std::string doubtAbout(const AssignedExercise& exercise, const Choice& choice) const {
        if (!choice.problem.empty()) return choice.problem;
        const auto isLater = [&](const Upload& upload) {
            return upload.attempt > choice.sources->used.front()->upload->attempt;
        };
        std::vector<std::string> causes;
        for (const Obstacle& obstacle : sent_.obstacles) {
            if (obstacle.mayHideAnswer && (!choice.isStarted || isLater(*obstacle.upload))) {
                causes.push_back(obstacle.sentence);
            }
        }
        for (const Suspect& suspect : survey_.suspects) {
            if (included_.contains(suspect.file) || std::ranges::count(suspect.exercises, &exercise) == 0) continue;
            if (!choice.isStarted || (download_.platform != Platform::canvas && isLater(*suspect.file->upload))) {
                causes.push_back(suspect.file->entry.origin + " " + suspect.problem + ".");
            }
        }
        if (!causes.empty()) {
            causes.resize(std::min(causes.size(), mostCauses));
            return exercise.fileName + " could not be picked out of what was sent. " + join(causes, " ");
        }
        for (const std::string& part : choice.sources ? exercise.moreFiles : std::vector<std::string>()) {
            const std::string cause =
                choice.sources->set.included.contains(part) ? "" : whyAbsent(*choice.sources, part);
            if (!cause.empty()) return part + " was not found. " + cause;
        }
        if (choice.sources || !download_.mayLackEarlierAttempts) return "";
        return exercise.fileName + " is not in the download. " + aboutEarlierAttempts();
    }

    std::string aboutEarlierAttempts() const {
        return std::string(
                   download_.platform == Platform::canvas
                       ? "Canvas gives only the latest attempt, so it may be in an earlier one: look in "
                         "SpeedGrader, and add it to the unpacked download."
                       : "Blackboard may have given only the latest attempt: download the files of all attempts.") +
               " If it was never sent, set points = 0 in overrides.toml.";
    }

    /// Why a file that was not found may have been sent all the same. Empty if nothing suggests that.
    std::string whyAbsent(const SentSources& sources, const std::string& name) const {
        if (sources.problems.contains(name)) return sources.problems.at(name);
        const auto hiding = std::ranges::find(sent_.obstacles, true, &Obstacle::mayHideAnswer);
        if (hiding != sent_.obstacles.end()) return hiding->sentence;
        return download_.mayLackEarlierAttempts ? aboutEarlierAttempts() : "";
    }

    Answer stage(const SentSources& sources, const fs::path& file) const {
        sources.set.writeIncluded(file.parent_path());
        writeFile(file, sources.set.source);
        // An answer is as late as its latest part.
        const Upload& latest =
            *std::ranges::max(sources.needed, {}, [](const SentFile* part) { return part->upload->attempt; })->upload;
        Answer answer{file, sources.used.front()->entry.origin, latest.submitted, latest.isMarkedLate};

        for (const std::string& name : sources.set.notFound) {
            const std::string cause = whyAbsent(sources, name);
            if (cause.empty() || answer.doubtfulIncludes.size() == mostIncludedFiles) continue;
            answer.doubtfulIncludes[name] = "It includes " + name + ", which was not found. " + shortened(cause, 2000);
        }
        return answer;
    }

    const Download& download_;
    SentFiles sent_;
    Survey survey_;
    Handin handin_;
    std::vector<std::string> remarks_;
    std::set<const SentFile*> accountedFor_;
    std::set<const SentFile*> included_;
};

} // namespace

Handin collectAnswers(const Download& download, const Sender& sender, const fs::path& staging,
                      std::vector<Notice>& notices) {
    Collector collector(download, sender);
    Handin handin = collector.collect(staging);
    for (const std::string& remark : collector.remarks()) {
        notices.push_back({sender.student.label, shortened(remark, 2000)});
    }
    return handin;
}

} // namespace warpwise
