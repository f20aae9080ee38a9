#include "grader/lab_grading.h"

#include <algorithm>

#include "grader/course/vocabulary.h"
#include "grader/lab_results.h"
#include "grader/requirements.h"

namespace warpwise {
namespace {

/// What a case is worth whose results are right, but in which the answer made a mistake.
constexpr double shareWithAMistake = 0.5;

std::vector<LabCase> recordedCasesIn(const fs::path& folder, const Lab& lab) {
    std::vector<LabCase> cases = casesIn(folder, lab);
    if (cases.empty()) throw std::runtime_error(folder.string() + " has no case.");
    for (const LabCase& one : cases) {
        if (namesUnder(one.expectedFolder()).empty())
            throw std::runtime_error(one.folder.string() +
                                     " expects nothing yet. make self-check records its results.");
    }
    return cases;
}

class LabGrading {
public:
    LabGrading(const Installation& installation, const Exercise& exercise, const fs::path& file,
               const Settings& settings, const Scrutiny* scrutiny, Assessment& assessment)
        : exercise_(exercise),
          lab_(exercise.lab.value()),
          cases_(recordedCasesIn(lab_.folder / "cases", lab_)),
          scrutiny_(scrutiny),
          assessment_(assessment),
          report_(assessment.report),
          program_(installation, exercise, file, settings),
          countsCosts_(settings.countsCosts || !lab_.par.empty() ||
                       std::ranges::any_of(exercise.requirements, needsCosts)) {
        if (scrutiny != nullptr) rivals_ = scrutiny->rivals;
    }

    void grade(const Unit& unit) {
        if (!step(Stage::compiles, "compiles", program_.build().problems)) return;
        for (const Finding& caution : program_.build().cautions) report_.add(caution);
        Tally& tally = assessment_.cases.emplace(Tally{0, static_cast<int>(cases_.size())});
        for (const LabCase& one : cases_) {
            tally.passed += tryCase(one);
            if (report_.verdict() == Verdict::error || (scrutiny_ == nullptr && report_.hasErrors())) return;
        }
        if (!rivals_.empty() && rightCases_.size() < cases_.size() && !assessment_.evidence.hostWorks)
            assessment_.solvedRival = rivals_.front();
        if (rightCases_.empty()) return;

        assessment_.evidence.kernelsWork = kernelsWork();
        if (!assessment_.evidence.kernelsWork) return;
        if (!meetsRequirements()) tally.passed = shareWithAMistake * static_cast<double>(rightCases_.size());
        if (scrutiny_ != nullptr && scrutiny_->triesHidden) tryHidden(unit);
    }

private:
    bool step(Stage stage, const std::string& text, const std::vector<Finding>& findings) {
        for (const Finding& finding : findings) report_.add(finding);
        report_.steps.push_back({!hasErrors(findings), text, stage});
        return report_.steps.back().passed;
    }

    struct Tried {
        Execution execution; ///< Its findings end with the difference, if there is one.
        Evidence evidence{};
        double share = 0;
    };

    static Finding notFromKernels() {
        return {FindingKind::requirement, "not a kernel's results",
                "The results stayed the same when the simulator altered everything that your kernels stored.",
                "Which values come back from the device, and are those the ones that the program hands on?"};
    }

    static Finding onlyCopied() {
        return {FindingKind::requirement, "the kernels only copy",
                "The results were finished before they reached your kernels, which only copied them.",
                "The lab is to compute on the device. Which loop on the host could become a kernel?"};
    }

    /// It leaves in the rivals only those whose results the answer has given.
    Tried attempt(const LabCase& one, std::vector<Unit>& rivals) {
        Tried tried{program_.run(one)};
        std::vector<Finding>& findings = tried.execution.findings;
        const std::string& printed = tried.execution.outcome.out;
        tried.evidence.add(findings);
        std::erase_if(rivals, [&](const Unit& rival) {
            const LabCase theirs{rival.exerciseFolder() / "cases" / one.folder.filename(), {}};
            return !fs::exists(theirs.expectedFolder()) ||
                   !compareResults(theirs, lab_, printed, program_.workFolder()).hasValues;
        });
        if (tried.execution.wasCutShort()) return tried;

        auto [difference, hasValues] = compareResults(one, lab_, printed, program_.workFolder());
        if (hasValues && exercise_.kernelsDoTheWork && fs::exists(one.kernelsMarker())) {
            hasValues = resultsNeedKernels(program_, one, lab_);
            hasShownKernelsWork_ |= hasValues;
            if (!hasValues) difference = tried.evidence.hostWorks = notFromKernels();
        }
        if (hasValues) tried.share = tried.evidence.mistakes.empty() ? 1 : shareWithAMistake;
        if (!difference) return tried;
        difference->trial = one.title();
        findings.push_back(*difference);
        (hasValues ? tried.evidence.blemishes : tried.evidence.mistakes).push_back(*difference);
        return tried;
    }

    double tryCase(const LabCase& one) {
        auto [execution, evidence, share] = attempt(one, rivals_);
        if (!report_.exitCode || (!report_.hasErrors() && hasErrors(execution.findings))) {
            report_.exitCode = execution.outcome.exitCode;
            report_.out = execution.outcome.out;
            report_.err = execution.outcome.err;
            report_.launches = execution.log.launches;
        }
        std::string remark;
        if (scrutiny_ != nullptr && hasErrors(execution.findings)) { // Then several cases' findings stand together.
            if (share > 0)
                remark = share < 1 ? ": its results are right, so it counts half" : ": untidy, but it counts";
            for (Finding& finding : execution.findings)
                finding.message += " (In case " + one.folder.filename().string() + ".)";
        }
        step(Stage::trials, one.title() + remark, execution.findings);
        assessment_.evidence.add(evidence);
        if (share == 0) return 0;
        if (rightCases_.empty() || execution.log.count("threads") > largestLog_.count("threads")) {
            largest_ = &one;
            largestLog_ = execution.log;
        }
        rightCases_.push_back(&one);
        return share;
    }

    /// One case is enough, since the right result of another may be its input, as when that is already sorted.
    bool kernelsOnlyCopy() {
        const auto computes = [&](const LabCase* one) { return resultsNeedMoreThanCopies(program_, *one, lab_); };
        return !lab_.onlyCopies && hasShownKernelsWork_ && std::ranges::none_of(rightCases_, computes);
    }

    bool kernelsWork() {
        if (!exercise_.kernelsDoTheWork) return true;
        const auto needsKernels = [&](const LabCase* one) { return resultsNeedKernels(program_, *one, lab_); };
        std::vector<Finding> objections;
        if (!hasShownKernelsWork_ && std::ranges::none_of(rightCases_, needsKernels)) objections = {notFromKernels()};
        else if (kernelsOnlyCopy()) objections = {onlyCopied()};
        else if (assessment_.evidence.hostWorks) return true; // Its cases have said which do not.
        if (!objections.empty()) assessment_.evidence.hostWorks = objections.front();
        return step(Stage::requirements, "its results come from its kernels", objections);
    }

    /// They are asked of the case that started the most threads, since a small one may have no use for the method.
    bool meetsRequirements() {
        const std::optional<SimulatorLog> costs = countsCosts_ ? countCosts() : SimulatorLog{};
        return costs && std::ranges::all_of(exercise_.requirements, [&](const Requirement& requirement) {
                   const std::optional<Finding> unmet =
                       judgeRequirement(requirement, needsCosts(requirement) ? *costs : largestLog_);
                   return step(Stage::requirements, requirement.that,
                               unmet ? std::vector{*unmet} : std::vector<Finding>{});
               });
    }

    /// Returns the largest case's, unless the optimised program does not run.
    std::optional<SimulatorLog> countCosts() {
        std::vector<Finding> problems = program_.build(Target::costs).problems;
        SimulatorLog ofLargest;
        Counts totals;
        for (const LabCase* one : rightCases_) {
            if (!problems.empty()) break;
            const Execution execution = program_.run(*one, Target::costs);
            if (execution.wasCutShort()) problems = execution.findings;
            for (const std::string_view cost : costNames)
                totals[std::string(cost)] += execution.log.count(std::string(costPrefix).append(cost));
            if (one == largest_) ofLargest = execution.log;
        }
        if (!problems.empty() && !step(Stage::requirements, "runs when optimised", problems)) return std::nullopt;
        report_.launches = ofLargest.launches;
        for (const auto& [cost, used] : totals) {
            if (lab_.par.contains(cost))
                report_.usages.push_back({cost, used, {}, lab_.par.at(cost), "COST=1 shows which lines cost most."});
        }
        return ofLargest;
    }

    void tryHidden(const Unit& unit) {
        assessment_.hidden = HiddenResults::of([&](HiddenResults& results) {
            std::vector<Unit> noRivals;
            for (const LabCase& one : recordedCasesIn(unit.hiddenFolder() / "cases", lab_)) {
                const auto [execution, evidence, share] = attempt(one, noRivals);
                results.add(share, evidence);
            }
        });
    }

    const Exercise& exercise_;
    const Lab& lab_;
    const std::vector<LabCase> cases_;
    const Scrutiny* scrutiny_;
    Assessment& assessment_;
    Report& report_;
    LabProgram program_;
    const bool countsCosts_;
    std::vector<Unit> rivals_; ///< Those whose results the answer has given in every case so far.
    std::vector<const LabCase*> rightCases_;
    bool hasShownKernelsWork_ = false;
    const LabCase* largest_ = nullptr;
    SimulatorLog largestLog_;
};

} // namespace

void gradeLab(const Installation& installation, const Unit& unit, const Exercise& exercise, const fs::path& file,
              const Settings& settings, const Scrutiny* scrutiny, Assessment& assessment) {
    if (settings.traces) refuseLab(unit, "see");
    assessment.report.isLab = true;
    assessment.report.isUntouched = isAllUntouched(exercise, file);
    if (settings.backend == Backend::gpu)
        throw std::runtime_error("A lab is graded on the simulator, so leave BACKEND=gpu out.");
    LabGrading(installation, exercise, file, settings, scrutiny, assessment).grade(unit);
}

} // namespace warpwise
