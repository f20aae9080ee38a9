#include "grader/credit.h"

#include <algorithm>

#include <fmt/format.h>

#include "grader/check.h"
#include "grader/tiers.h"

namespace warpwise {
namespace {

struct Wording {
    const char* name;
    const char* meaning;
};

const std::map<Criterion, Wording> criterionWordings = {
    {Criterion::method, {"method", "uses the lesson's method"}},
    {Criterion::correct, {"correct", "is correct"}},
    {Criterion::tidy, {"tidy", "is tidy: no leak, and no stray or reworded output"}},
    {Criterion::compiles, {"compiles", "compiles"}},
    {Criterion::output, {"output", "prints the expected output, computed as the exercise asks"}},
    {Criterion::trials, {"trials", "passes the trials"}},
    {Criterion::clean, {"clean", "runs without a mistake (counts once the results are right)"}},
    {Criterion::requirements, {"requirements", "meets the requirements (counts once the results are right)"}},
};

bool reached(const Report& report, Stage stage) {
    return std::ranges::count(report.steps, stage, &Step::stage) > 0;
}

bool passed(const Report& report, Stage stage) {
    return reached(report, stage) &&
           std::ranges::none_of(report.steps, [&](const Step& step) { return step.stage == stage && !step.passed; });
}

std::set<FindingKind> kindsOfError(const Report& report, bool inTrials) {
    std::set<FindingKind> kinds;
    for (const Finding& finding : report.findings) {
        if (finding.severity == Severity::error && finding.trial.empty() != inTrials) kinds.insert(finding.kind);
    }
    return kinds;
}

std::set<Criterion> stepsEarned(const Assessment& answer) {
    const Report& report = answer.report;
    const bool isOnlyCostly = kindsOfError(report, true) == std::set<FindingKind>{FindingKind::overBudget};
    const bool output = passed(report, Stage::output) &&
                        !kindsOfError(report, false).contains(FindingKind::requirement) && answer.evidence.kernelsWork;
    const bool trials = reached(report, Stage::trials) ? passed(report, Stage::trials) || isOnlyCostly : output;
    // A failure that belongs to no step, such as too many launches, is a mistake of main's run.
    const bool clean = passed(report, Stage::clean) && !std::ranges::all_of(report.steps, &Step::passed);

    std::set<Criterion> earned = {Criterion::compiles};
    if (output) earned.insert(Criterion::output);
    if (trials) earned.insert(Criterion::trials);
    if (output && trials && clean) earned.insert(Criterion::clean);
    if (output && trials && passed(report, Stage::requirements) && !isOnlyCostly)
        earned.insert(Criterion::requirements);
    return earned;
}

/// "race at find_min.cu:17", and what happened, unless the report shows that at the same place.
std::string accountOf(const Finding& finding, const Report& report) {
    if (finding.locations.empty()) return (finding.trial.empty() ? "" : "In " + finding.trial + ": ") + finding.message;
    const Location& first = finding.locations[0];
    const auto isSame = [&](const Finding& shown) { return shown.locations == finding.locations; };
    return fmt::format("The {} at {}:{}.{}", finding.title, first.file, first.line,
                       std::ranges::any_of(report.findings, isSame) ? "" : " " + finding.message);
}

Earned nothingBecause(const std::string& reason) {
    return {{}, {{Criterion::method, reason + " So none of the parts counts."}}};
}

/// `leaksAreTheTask` where the student was to mend the skeleton's.
Earned learningEarned(const Assessment& answer, bool leaksAreTheTask) {
    const Report& report = answer.report;
    const Evidence& evidence = answer.evidence;
    if (evidence.hostWorks) return nothingBecause("The host does the work. " + evidence.hostWorks->message);
    if (!evidence.kernelsWork) return nothingBecause("No kernel works out results from the inputs.");

    std::vector<Finding> serious = evidence.mistakes;
    const auto include = [](std::vector<Finding>& list, const std::vector<Finding>& more) {
        list.insert(list.end(), more.begin(), more.end());
    };
    // Without the method, its requirements and budgets are that same fault again.
    if (!evidence.missingMethod) include(serious, evidence.shortfalls);
    std::vector<Finding> slight;
    include(leaksAreTheTask ? serious : slight, evidence.leaks);
    // A fault can change what a program says, as when it reports its own failed test.
    if (evidence.mistakes.empty() && evidence.shortfalls.empty()) include(slight, evidence.blemishes);
    if (serious.empty() && slight.empty() && !evidence.missingMethod) serious = report.findings;

    Earned earned;
    if (evidence.missingMethod) {
        earned.reasons[Criterion::method] = evidence.missingMethod->message;
    } else {
        earned.criteria.insert(Criterion::method);
    }
    if (!serious.empty()) {
        earned.reasons[Criterion::correct] =
            accountOf(serious[0], report) + " What follows from it is not charged again.";
    } else {
        earned.criteria.insert(Criterion::correct);
    }
    if (!slight.empty()) {
        const std::string opening =
            slight[0].kind == FindingKind::leak ? "" : "The values are right, but not the text. ";
        earned.reasons[Criterion::tidy] = opening + accountOf(slight[0], report);
    } else {
        earned.criteria.insert(Criterion::tidy);
    }
    return earned;
}

Earned earnedInLab(const Assessment& answer) {
    const Evidence& evidence = answer.evidence;
    if (!evidence.kernelsWork)
        return nothingBecause(evidence.hostWorks ? evidence.hostWorks->message : "No case has the right results.");
    const std::vector<Finding>& slight = evidence.leaks.empty() ? evidence.blemishes : evidence.leaks;
    if (slight.empty()) return {{Criterion::method, Criterion::tidy}};
    return {{Criterion::method}, {{Criterion::tidy, accountOf(slight[0], answer.report)}}};
}

Earned earnedByFailure(const Assessment& answer, const Assessment& skeleton) {
    const Report& report = answer.report;
    if (report.isUntouched) return nothingBecause("The file is the skeleton as it was handed out.");
    if (!passed(report, Stage::compiles)) return nothingBecause("It does not compile, and could not be tried.");

    if (report.isLab) return earnedInLab(answer);
    const bool leaksAreTheTask = hasKind(skeleton.report.findings, FindingKind::leak) && skeleton.evidence.kernelsWork;
    Earned earned = learningEarned(answer, leaksAreTheTask);
    const std::set<Criterion> given = learningEarned(skeleton, leaksAreTheTask).criteria;
    if (!earned.criteria.empty() && std::ranges::includes(given, earned.criteria)) {
        const std::string lack = earned.reasons.empty() ? "" : earned.reasons.begin()->second + " ";
        earned = nothingBecause(lack + "What the answer does get right, the skeleton did already.");
    }
    earned.criteria.merge(stepsEarned(answer));
    return earned;
}

} // namespace

Earned Earned::everything() {
    Earned earned;
    for (const auto& [criterion, wording] : criterionWordings) earned.criteria.insert(criterion);
    return earned;
}

Earned earnedBy(const Assessment& answer, const Assessment& skeleton) {
    const Report& report = answer.report;
    if (report.verdict() == Verdict::error) return {};
    Earned earned = report.verdict() == Verdict::pass ? Earned::everything() : earnedByFailure(answer, skeleton);
    if (report.isLab) earned.cases = earned.criteria.empty() ? Tally{} : answer.cases;
    const auto isEarned = [&](Criterion criterion) { return earned.criteria.contains(criterion); };
    earned.hidden = answer.hidden.tally;
    if (std::ranges::none_of(byLearning, isEarned)) earned.hidden.passed = 0;
    earned.costOverPar = costOverPar(report);
    return earned;
}

double percentFor(const Credit& credit, const Earned& earned) {
    double percent = 0;
    for (const auto& [criterion, share] : credit) percent += earned.criteria.contains(criterion) ? share : 0;
    return percent;
}

std::string nameOf(Criterion criterion) {
    return criterionWordings.at(criterion).name;
}

std::string meaningOf(Criterion criterion) {
    return criterionWordings.at(criterion).meaning;
}

} // namespace warpwise
