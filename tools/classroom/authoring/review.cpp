#include "classroom/authoring/review.h"

#include <algorithm>
#include <future>

#include <fmt/format.h>

#include "base/cores.h"
#include "base/source_text.h"
#include "classroom/authoring/mutation.h"
#include "classroom/authoring/recording.h"
#include "classroom/variants/parameters.h"
#include "grader/check.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

constexpr std::size_t mostMutants = 40;
constexpr std::size_t mostVariantsTried = 8;

/// At most so many, evenly spread, with the first and the last among them.
template <typename T>
std::vector<T> sampleOf(const std::vector<T>& all, std::size_t most) {
    if (all.size() <= most) return all;
    std::vector<T> sample;
    sample.reserve(most);
    for (std::size_t i = 0; i < most; ++i) sample.push_back(all[i * (all.size() - 1) / (most - 1)]);
    return sample;
}

void onAllCores(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers(std::min<std::size_t>(usableCores(), 8));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (std::size_t i = next++; i < count; i = next++) work(i);
        });
    }
    for (std::future<void>& worker : workers) worker.get();
}

bool failsHiddenTrials(const Assessment& answer) {
    return answer.hidden.tally.passed < answer.hidden.tally.total;
}

bool passesEverything(const Assessment& answer) {
    return answer.report.verdict() == Verdict::pass && !failsHiddenTrials(answer);
}

std::string accountOfFailure(const Assessment& answer) {
    const Evidence& hidden = answer.hidden.evidence;
    const std::vector<Finding>& ofHidden = hidden.mistakes.empty() ? hidden.shortfalls : hidden.mistakes;
    if (answer.report.hasErrors() || ofHidden.empty()) return renderCheck(answer.report, Style());
    return "\n  In the hidden trials:\n" + renderFinding(ofHidden.front(), "", Style());
}

class Reviewer {
public:
    Reviewer(const Installation& installation, const Unit& unit, const std::function<void(const Remark&)>& say)
        : installation_(installation), unit_(unit), exercise_(loadExercise(unit.exerciseFolder())), say_(say) {}

    void review() {
        const Recording recording = recordNewCases(installation_, unit_);
        if (recording.cases > 0)
            say_({fine, "recorded what the solution gives in " + counted(recording.cases, "new case")});
        for (const std::string& note : recording.notes) say_({weak, note});
        if (!reviewSolution()) return;
        reviewSkeleton();
        if (exercise_.lab) reviewCases(*exercise_.lab);
        if (!unit_.hasHiddenTrials())
            say_({weak, "It has no hidden trials, so students see all that their marks rest on."});
        reviewOtherAnswers();
        if (hasVariants(unit_)) reviewVariants();
        reviewMutants();
    }

private:
    using enum Remark::Kind;

    fs::path solutionOf(const Unit& unit) const { return unit.solutionFolder() / exercise_.file.filename(); }

    /// The hidden trials run only after a pass.
    Assessment assess(const Unit& unit, const fs::path& file) const {
        const Settings settings{.backend = Backend::sim, .seed = 1, .shrinks = false};
        const Report report = checkExercise(installation_, unit, file, settings);
        if (report.verdict() != Verdict::pass || !unit.hasHiddenTrials()) return {report, {}};
        return assessAnswer(installation_, unit, file, settings, {.triesHidden = true});
    }

    bool reviewSolution() {
        const Assessment solution = assess(unit_, solutionOf(unit_));
        if (!passesEverything(solution)) {
            say_(
                {fault, "The solution does not pass. Mend it, or what is expected of it.", accountOfFailure(solution)});
            return false;
        }
        const int hidden = solution.hidden.tally.total;
        say_({fine, "the solution passes" + (hidden > 0 ? ", and so it does " + counted(hidden, "hidden trial") : "")});
        for (const Usage& usage : solution.report.usages) {
            if (std::abs(usage.par.value_or(usage.used) - usage.used) <= usage.used / 20) continue;
            say_({fault,
                  fmt::format("The par for {} must be what the solution takes, which is {}.", usage.cost, usage.used)});
        }
        return true;
    }

    void reviewSkeleton() {
        const Report report = assess(unit_, exercise_.skeleton).report;
        if (report.verdict() != Verdict::fail)
            return say_({fault, "The skeleton does not fail.", renderCheck(report, Style())});
        if (!hasKind(report.findings, FindingKind::compileError))
            return say_({fine, "the skeleton compiles and fails"});
        say_({weak, "The skeleton does not compile, so a student's first message is the compiler's."});
    }

    void reviewCases(const Lab& lab) {
        const std::vector<LabCase> cases = casesIn(lab.folder / "cases", lab);
        std::set<std::string> results;
        for (const LabCase& one : cases) {
            std::string all;
            for (const std::string& name : namesUnder(one.expectedFolder()))
                all += readFile(one.expectedFolder() / name);
            results.insert(all);
        }
        if (cases.size() == 1) say_({weak, "It has one case. Add sizes that fill no whole block, and a size of 1."});
        if (cases.size() > 1 && results.size() == 1) {
            say_({weak,
                  "Every case expects the same, so an answer need only print that. Have the program print or write "
                  "some of its results."});
        }
    }

    /// A file stands for the student's first, and a folder for those that it holds. The rest are the solution's.
    Assessment assessInstead(const std::map<std::string, std::string>& changed) const {
        const Scratch scratch;
        for (const std::string& name : namesUnder(unit_.solutionFolder())) {
            if (!contains(name, "/")) writeFile(scratch / name, readFile(unit_.solutionFolder() / name));
        }
        for (const auto& [name, text] : changed) writeFile(scratch / name, text);
        return assess(unit_, scratch / exercise_.file.filename());
    }

    std::map<std::string, std::string> filesOfAnswer(const fs::path& answer) const {
        std::map<std::string, std::string> files;
        for (const std::string& name : namesUnder(answer)) files[name] = readFile(answer / name);
        if (answer.extension() == ".patch") {
            const Outcome patched = runProcess({.arguments = {"env", "patch", "--silent", "--reject-file=-",
                                                              "--output=-", solutionOf(unit_), answer}});
            if (!patched.succeeded()) throw std::runtime_error(answer.string() + " does not apply to the solution.");
            files[exercise_.file.filename()] = patched.out;
        } else if (fs::is_regular_file(answer)) {
            files[exercise_.file.filename()] = readFile(answer);
        }
        return files;
    }

    void reviewOtherAnswers() {
        for (const std::string folder : {"other-style", "wrong"}) {
            std::set<std::string> names;
            for (const std::string& name : namesUnder(unit_.solutionFolder() / folder)) {
                const fs::path extension = fs::path(name).extension();
                if (contains(name, "/") || extension == ".patch" || extension == exercise_.file.extension())
                    names.insert(folder + "/" + split(name, '/')[0]);
            }
            for (const std::string& name : names) {
                const Assessment answer = assessInstead(filesOfAnswer(unit_.solutionFolder() / name));
                const bool passes = passesEverything(answer);
                if (answer.report.verdict() != Verdict::error && passes == (folder != "wrong"))
                    say_({fine, name + (passes ? " passes" : " fails")});
                else if (passes) say_({fault, name + " passes. Add a case that it fails."});
                else say_({fault, name + " does not pass.", accountOfFailure(answer)});
            }
        }
    }

    void reviewVariants() {
        const std::vector<Choices> all = variantsOf(unit_);
        const std::vector<Choices> tried = sampleOf<Choices>({all.begin() + 1, all.end()}, mostVariantsTried);
        const Scratch store;
        std::vector<std::optional<Remark>> faults(tried.size());
        onAllCores(tried.size(), [&](std::size_t i) {
            const Unit variant = makeVariant(installation_, store.path(), unit_, tried[i]);
            const std::string subject = "With " + tried[i].words();
            if (const Assessment own = assess(variant, solutionOf(variant)); !passesEverything(own))
                faults[i] = {fault, subject + ", the solution does not pass.", accountOfFailure(own)};
            else if (assess(variant, solutionOf(unit_)).report.verdict() != Verdict::fail)
                faults[i] = {fault, subject + ", the solution as it stands passes too."};
        });
        for (const std::optional<Remark>& found : faults) {
            if (found) return say_(*found);
        }
        say_({fine, fmt::format("in {} of {} variants tried, their own solution passes and the first one's fails",
                                tried.size(), all.size() - 1)});
    }

    void reviewMutants() {
        std::vector<std::pair<std::string, Mutant>> all;
        for (const std::string& name : exercise_.studentsFiles()) {
            const auto spaced = [&](const fs::path& folder) {
                return withSpacedOperators(sourceText(readFile(folder / name)));
            };
            if (!fs::exists(unit_.solutionFolder() / name)) continue;
            for (const Mutant& mutant :
                 mutantsOf(spaced(unit_.solutionFolder()), spaced(exercise_.skeleton.parent_path())))
                all.emplace_back(name, mutant);
        }
        const auto tried = sampleOf(all, mostMutants);
        if (!tried.empty())
            say_({progress, "trying " + counted(std::ssize(tried), "mutant") + ", each of which is a whole check"});
        std::vector<Assessment> outcomes(tried.size());
        onAllCores(tried.size(),
                   [&](std::size_t i) { outcomes[i] = assessInstead({{tried[i].first, tried[i].second.text}}); });

        int compiled = 0;
        std::vector<std::string> survivors;
        std::vector<std::string> unseen;
        for (std::size_t i = 0; i < tried.size(); ++i) {
            compiled += hasKind(outcomes[i].report.findings, FindingKind::compileError) ? 0 : 1;
            if (outcomes[i].report.verdict() != Verdict::pass) continue;
            (failsHiddenTrials(outcomes[i]) ? unseen : survivors)
                .push_back(printable(
                    fmt::format("          {}:{}: {}", tried[i].first, tried[i].second.line, tried[i].second.change)));
        }
        if (compiled == 0) return say_({weak, "No small mistake could be made in the solution, so none was tried."});
        const std::string subject = " of " + counted(compiled, "mutant");
        if (survivors.empty()) say_({fine, "none" + subject + " passes"});
        if (!survivors.empty()) {
            say_({weak,
                  std::to_string(survivors.size()) + subject +
                      " would get full marks. Each is the solution with one line changed. "
                      "Add a case that it fails, unless the change is harmless.",
                  join(survivors, "\n") + "\n"});
        }
        if (!unseen.empty()) {
            say_({weak, "Only hidden trials catch these, so no message will tell a student of them.",
                  join(unseen, "\n") + "\n"});
        }
    }

    const Installation& installation_;
    const Unit& unit_;
    const Exercise exercise_;
    const std::function<void(const Remark&)>& say_;
};

} // namespace

void reviewUnit(const Installation& installation, const Unit& unit, const std::function<void(const Remark&)>& say) {
    Reviewer(installation, unit, say).review();
}

} // namespace warpwise
