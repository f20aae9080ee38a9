#include "classroom/grading/examiner.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include <fmt/format.h>

#include "base/scratch.h"
#include "classroom/grading/digest.h"
#include "classroom/grading/headroom.h"
#include "grader/run.h"

namespace warpwise {
namespace {

/// The control where there is no reference solution, as on Gradescope.
constexpr const char* smallestProgram = R"(#include <cstdio>
#include <vector>
#include "check.h"
__global__ void fill(int *a) { a[threadIdx.x] = threadIdx.x; }
int main() {
    std::vector<int> h_a(32);
    int *d_a;
    CHECK(cudaMalloc(&d_a, 32 * sizeof(int)));
    fill<<<1, 32>>>(d_a);
    CHECK(cudaMemcpy(h_a.data(), d_a, 32 * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_a));
    return h_a[31] == 31 ? 0 : 1;
}
)";

/// On a second try, one process of the answer gets this many times as long as all of the control took.
constexpr double controlsWaited = 10;

/// A kernel is stopped by its steps, so the clock need only be sure not to get there first.
constexpr double patienceWithKernels = 5;

/// A shortage breaks a tool or a process. It does not make the simulator find a race.
bool looksLikeAShortage(const Assessment& answer) {
    const auto isBreakdown = [](const Finding& finding) {
        return finding.kind == FindingKind::compileError || finding.kind == FindingKind::crash ||
               finding.kind == FindingKind::limit;
    };
    const bool wasTried = !answer.report.steps.empty(); // An empty or binary file is refused as it is read.
    return wasTried && (std::ranges::any_of(answer.report.findings, isBreakdown) ||
                        std::ranges::any_of(answer.evidence.mistakes, isBreakdown) ||
                        std::ranges::any_of(answer.hidden.evidence.mistakes, isBreakdown));
}

void refuseIf(const std::optional<std::string>& shortage) {
    if (shortage) throw std::runtime_error(*shortage);
}

} // namespace

Examiner::Examiner(const Installation& installation, const Assignment& assignment, std::string secret,
                   Settings settings)
    : installation_(installation), secret_(std::move(secret)), settings_(std::move(settings)) {
    settings_.backend = Backend::sim;
    if (!settings_.seconds) settings_.seconds = assignment.seconds;
}

Graded Examiner::grade(const AssignedExercise& exercise, const fs::path& file) {
    Assessment answer = assessSoundly(exercise.unit, file, {exercise.hidden > 0, exercise.rivals});
    Assessment skeleton;
    if (answer.report.verdict() == Verdict::fail && answer.evidence.kernelsWork && !answer.report.isUntouched &&
        !answer.report.isLab) {
        skeleton = skeletonOf(exercise.unit);
        if (!skeleton.report.error.empty()) answer.report.error = skeleton.report.error;
    }
    std::vector<Finding> hidden = answer.hidden.evidence.mistakes;
    std::ranges::copy(answer.hidden.evidence.shortfalls, std::back_inserter(hidden));
    return forStudent({answer.report, earnedBy(answer, skeleton), hidden, answer.solvedRival});
}

Examiner::Known& Examiner::knownOf(const Unit& unit) {
    const std::lock_guard turn(lookingUp_);
    return known_[unit.exerciseFolder()];
}

unsigned Examiner::seedFor(const Unit& unit, const fs::path& file) const {
    const std::string answer = digestsOfFolders({fs::absolute(file).parent_path()})[0];
    const std::string digest = digestsOfTexts({join({secret_, unit.name, answer}, "\n")})[0];
    return std::stoul(digest.substr(0, 8), nullptr, 16);
}

Assessment Examiner::assessSoundly(const Unit& unit, const fs::path& file, const Scrutiny& scrutiny) {
    Assessment answer;
    const auto fails = [&] {
        const Tally& hidden = answer.hidden.tally;
        return answer.report.verdict() == Verdict::fail ||
               (answer.report.verdict() == Verdict::pass && hidden.passed < hidden.total);
    };
    try {
        const DiskWatch disk;
        Settings settings = settings_;
        settings.seed = seedFor(unit, file);
        answer = assessAnswer(installation_, unit, file, settings, scrutiny);
        if (!fails()) return answer;
        refuseIf(disk.shortage());

        // A passing trouble does not come twice, and a lasting one stops the control too.
        const Stop stop = answer.evidence.stop;
        if (stop != Stop::none || looksLikeAShortage(answer)) {
            const Limits limits = allowanceForCheck(settings).limits;
            refuseIf(shortageOfAddressSpace(limits.memoryBytes));
            const double controlSeconds = runControl(unit, scrutiny.triesHidden);
            const double usualSeconds = allowanceForCheck({}).limits.seconds;
            settings.leastSeconds = std::max({2 * limits.seconds, usualSeconds, controlsWaited * controlSeconds});
            const auto tryAgain = [&] { answer = assessAnswer(installation_, unit, file, settings, scrutiny); };
            if (stop != Stop::clockInKernel) tryAgain();
            if (answer.evidence.stop == Stop::clockInKernel) {
                settings.leastSeconds *= patienceWithKernels;
                tryAgain();
            }
            if (!fails()) return answer;
            refuseIf(disk.shortage());
        } else {
            Known& known = knownOf(unit);
            const std::lock_guard turn(known.learning);
            if (!known.controlHasPassed) runControl(unit, scrutiny.triesHidden);
            known.controlHasPassed = true;
        }

        if (answer.evidence.stop == Stop::kill)
            throw std::runtime_error("The program was killed from outside, twice. Is the machine short of memory?");
        if (answer.evidence.stop == Stop::clockInKernel) {
            throw std::runtime_error("Time ran out while a kernel still had steps left, so this machine's speed would "
                                     "decide the mark. Grade again on an idle machine, or with a larger TIMEOUT.");
        }
    } catch (const std::runtime_error& trouble) {
        // The findings may be the machine's, so the student must not read them as their own.
        answer = {};
        answer.report.lesson = unit.label();
        answer.report.file = file;
        answer.report.confinement = settings_.confinement.level;
        answer.report.error = trouble.what();
    }
    return answer;
}

double Examiner::runControl(const Unit& unit, bool triesHidden) {
    Settings settings = settings_;
    settings.leastSeconds = allowanceForCheck({}).limits.seconds * patienceWithKernels;
    settings.seed = 1;
    const fs::path reference = unit.solutionFolder() / loadExercise(unit.exerciseFolder()).file.filename();
    const bool hasReference = fs::exists(reference);
    const Scratch scratch;
    if (!hasReference) writeFile(scratch / "control.cu", smallestProgram);

    const auto start = std::chrono::steady_clock::now();
    const auto [report, evidence, cases, hidden, rival] =
        hasReference ? assessAnswer(installation_, unit, reference, settings, {.triesHidden = triesHidden})
                     : Assessment{runFile(installation_, scratch / "control.cu", settings), {}};
    if (hidden.tally.passed < hidden.tally.total)
        throw std::runtime_error(
            "The reference solution fails a hidden trial, so no failure here can be laid to an answer.");
    if (report.verdict() == Verdict::pass)
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    // Only the title, since a student reads this and a message can quote the reference.
    throw std::runtime_error(
        fmt::format("{} does not pass on this machine ({}), so no failure here can be laid to an answer.",
                    hasReference ? "The reference solution" : "A small test program",
                    report.hasErrors() ? report.findings.front().title : "the grader failed"));
}

Assessment Examiner::skeletonOf(const Unit& unit) {
    Known& known = knownOf(unit);
    {
        const std::lock_guard turn(known.learning);
        if (known.skeleton) return *known.skeleton;
    }
    // Two workers may both get here, and find the same.
    Assessment skeleton = assessSoundly(unit, loadExercise(unit.exerciseFolder()).skeleton);
    const std::lock_guard turn(known.learning);
    if (skeleton.report.error.empty()) known.skeleton = skeleton;
    return skeleton;
}

} // namespace warpwise
