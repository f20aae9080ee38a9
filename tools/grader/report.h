// The result of a run or a check. Every output format renders this, and nothing else.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/sandbox/confinement.h"
#include "grader/course/course.h"
#include "report/records.h"

namespace warpwise {

enum class Verdict { pass, fail, error };
enum class Backend { sim, gpu, both };

using Counts = std::map<std::string, long long>;

struct LineCost {
    Location location;
    Counts cost;
};

struct Launch {
    int id = 0;
    std::string kernel;
    Dimensions grid{};
    Dimensions block{};
    long long stream = 0;
    Activity activity;
    Counts cost; ///< Empty unless costs were counted.
    std::vector<LineCost> lines;
    Estimate estimate{};
    std::optional<double> measuredMicroseconds{};
};

/// How near a passing answer comes to the solution's counted costs. It has no part in a verdict.
enum class Tier { passes, good, best };

/// One cost of one trial.
struct Usage {
    std::string cost;
    long long used = 0;
    std::optional<long long> budget{};
    std::optional<long long> par{}; ///< What the solution takes.
    std::string advice{};           ///< On coming nearer to that.
};

/// The grading steps of docs/grading.md. `clean` is the run of the student's own main.
enum class Stage { compiles, output, trials, clean, requirements };

struct Step {
    bool passed;
    std::string text;
    Stage stage = Stage::compiles;
};

/// One process, as `make see` shows it.
struct TracedRun {
    std::string title;
    std::string record;                          ///< The simulator's, as JSON.
    std::vector<std::optional<Location>> places; ///< The record's, in the student's terms.
    std::vector<Launch> costs;
    std::string out;
};

/// The call of a trial that shows most: the smallest that was found to fail, or else the first, which is small.
struct TrialCase {
    std::string title; ///< "scaleAdd<<<1, 256>>> with n = 200"
    std::string call;  ///< An encoded trial::wire::Call, to make it again.
    bool hasFailed = false;
    bool isShrunk = false; ///< There was a search for a smaller one.
    std::string message{}; ///< For a wrong result, what is wrong.
    std::vector<std::string> picture{};
    std::string store{}; ///< In a sentence, where the first wrong element came from.
    std::vector<Location> storeLines{};
    std::string printed{};
};

struct Report {
    Verdict verdict() const;
    bool hasErrors() const;
    /// A mistake at a line of main is best seen there, and anything else on the trial's small case.
    bool isBestSeenInMain() const;

    /// Keeps the findings in order: errors before warnings, and causes before their consequences. A mistake that
    /// several runs meet is kept once.
    void add(const Finding& finding);

    std::string lesson; ///< "08 vector-add"; empty for a file that belongs to none.
    std::string file;
    Backend backend = Backend::sim;
    std::string gpuName;
    std::optional<unsigned> seed;
    Level confinement = Level::none;

    std::vector<Step> steps;
    std::vector<Finding> findings;
    std::vector<std::string> shownOnPurpose; ///< Kinds of finding that do not fail this run.
    std::vector<std::string> notes;
    std::string error; ///< Why there is no verdict on the program: a fault of the grader, or a wrong command.

    bool isUnfinished = false; ///< A limit stopped a run outside an exercise, which is no fault of the program.

    std::optional<int> exitCode;
    std::string out;
    std::string err;
    std::vector<Launch> launches;
    std::vector<Span> timeline; ///< Of a profile.
    std::vector<Usage> usages;
    std::optional<TrialCase> trialCase;

    std::vector<TracedRun> traces;                           ///< The most telling first.
    std::map<std::string, std::vector<std::string>> sources; ///< The lines of the files that they name.

    bool isLab = false;
    bool isUntouched = false;
    std::vector<Todo> todos;
};

/// Lets `work` fill in a report. If it throws, the report has the reason, and the verdict `error`.
Report reportOf(const std::function<void(Report&)>& work);

bool hasErrors(const std::vector<Finding>& findings);
bool hasKind(const std::vector<Finding>& findings, FindingKind kind);

std::string nameOf(Verdict verdict);
std::string nameOf(Backend backend);
std::string nameOf(Stage stage);

/// "add<<<8, 128>>>" or "add<<<dim3(2, 3), dim3(16, 16)>>>".
std::string launchText(const std::string& kernel, const Dimensions& grid, const Dimensions& block);

} // namespace warpwise
