// `make autograde PLATFORM=`: grades one student's folder, and writes what that platform reads.
#include <algorithm>
#include <ctime>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include <fmt/chrono.h>

#include "base/safe_files.h"
#include "classroom/assignment/seed.h"
#include "classroom/grading/choose_confinement.h"
#include "classroom/platforms/github_output.h"
#include "classroom/platforms/platform_json.h"
#include "classroom/variants/draws.h"
#include "cli/class/commands.h"

namespace warpwise {
namespace {

/// Whoever can read the grader's files could read a seed among them.
const std::string publicSeed = "public";

/// Containers often allow only the last of these.
const std::vector<Level> confiningLevels = {Level::bubblewrap, Level::landlock, Level::user};

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

fs::path folderOption(const std::string& name, const fs::path& usual) {
    return fs::absolute(option(name).empty() ? usual : fs::path(option(name)));
}

/// Whatever stops the grading becomes the card's fault, and leaves the exercises after it without points.
void attempt(Scorecard& card, const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& problem) {
        card.fault = problem.what();
    }
}

Scorecard gradeInPublic(const Installation& installation, const Assignment& assignment, const fs::path& folder) {
    Scorecard card = Scorecard::of(assignment);
    attempt(card, [&] {
        const std::string sandbox = option("SANDBOX");
        Settings settings;
        settings.confinement =
            chooseConfinement(installation, sandbox.empty() ? confiningLevels : levelsFor(sandbox), {});
        fillIn(card, installation, assignment, folder, publicSeed, settings, [] {});
    });
    return card;
}

/// With the senders' variants in place of the exercises as they stand.
Assignment asGivenTo(const Assignment& assignment, const fs::path& metadata) {
    if (assignment.variants == Varying::nobody) return assignment;
    const Draws draws(assignment);
    std::vector<const Draw*> found = draws.of(sendersOnGradescope(readFile(metadata)));
    std::erase(found, nullptr);
    const auto differs = [&](const Draw* draw) { return draw->choices != found[0]->choices; };
    if (found.empty() || std::ranges::any_of(found, differs)) {
        throw std::runtime_error(found.empty()
                                     ? "No variant was drawn for this student. Add them to the roster, with their "
                                       "address on Gradescope, then assign and pack again."
                                     : "The members of this group were given different variants.");
    }
    Assignment own = assignment;
    for (AssignedExercise& exercise : own.exercises) {
        if (draws.covers(exercise)) exercise.unit = draws.unitOf(exercise, *found[0]);
    }
    return own;
}

int forGradescope(const Installation& installation, const Assignment& assignment) {
    const fs::path submission = folderOption("SUBMISSIONS", "/autograder/submission");
    const fs::path results = folderOption("OUT", "/autograder/results");
    Scorecard card = Scorecard::of(assignment);
    for (std::size_t i = 0; i < card.rows.size(); ++i) card.rows[i].hiddenMost = assignment.exercises[i].hidden;
    Lateness lateness;
    const auto save = [&] { replaceFile(results / "results.json", gradescopeResults(card, lateness)); };
    save();
    attempt(card, [&] {
        if (assignment.late.percentPerDay > 0 || assignment.late.lastDay) {
            lateness = latenessOnGradescope(assignment, readFile(results / "../submission_metadata.json"));
        }
        const std::string seed = privateSeedOf(assignment);
        Settings settings;
        if (!option("MEGABYTES").empty()) settings.memoryBytes = std::stoul(option("MEGABYTES")) * mebibyte;
        std::vector<fs::path> secrets = {assignment.folder / "seed", installation.root / "exercises", submission,
                                         results};
        for (const fs::path& folder : {installation.root / "solutions", assignment.variantsFolder()}) {
            if (fs::exists(folder)) secrets.push_back(folder);
        }
        settings.confinement = chooseConfinement(installation, confiningLevels, secrets);
        fillIn(card, installation, asGivenTo(assignment, results / "../submission_metadata.json"), submission, seed,
               settings, save);
    });
    save();
    std::cout << logOf(card);
    return card.total() ? 0 : 2;
}

int forActions(const Installation& installation, const Assignment& assignment) {
    const Scorecard card = gradeInPublic(installation, assignment, folderOption("SUBMISSIONS", installation.root));
    std::cout << logOf(card) << annotationsFor(card);
    replaceFile(folderOption("OUT", installation.build) / "junit.xml", junitXml(card));
    if (const std::string summary = environment("GITHUB_STEP_SUMMARY"); !summary.empty()) {
        std::ofstream(summary, std::ios::app) << markdownSummary(card);
    }
    if (!card.total()) return 2;
    return std::ranges::all_of(card.rows, &ScorecardRow::hasPassed) ? 0 : 1;
}

/// The last commit's, or the present for a folder that has none.
std::string timeOfSubmission(const fs::path& checkout) {
    std::time_t time = std::time(nullptr);
    if (fs::exists(checkout / ".git")) {
        const Outcome log = runProcess(
            {.arguments = {"env", "git", "log", "-1", "--no-show-signature", "--format=%ct"}, .folder = checkout});
        if (log.succeeded()) time = std::stoll(log.out);
    }
    return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(time));
}

int forClassroom50(const Installation& installation, const Assignment& assignment) {
    const fs::path checkout = folderOption("SUBMISSIONS", installation.root);
    const fs::path out = folderOption("OUT", installation.build);
    const Scorecard card = gradeInPublic(installation, assignment, checkout).inWholePoints();
    std::cout << logOf(card) << annotationsFor(card);
    // To Classroom 50, only a failing status means that there is no mark.
    if (!card.total()) return 2;

    const std::string commit = environment("COMMIT_URL");
    const std::string review = environment("REVIEW_URL");
    replaceFile(out / "release-body.md", markdownSummary(card));
    replaceFile(out / "result.json", classroom50Result(card, {{"classroom", environment("CLASSROOM")},
                                                              {"assignment", environment("ASSIGNMENT")},
                                                              {"submission", environment("SUBMISSION_TAG")},
                                                              {"commit", commit},
                                                              {"release", environment("RELEASE_URL")},
                                                              {"review", review.empty() ? commit : review},
                                                              {"datetime", timeOfSubmission(checkout)}}));
    return 0;
}

} // namespace

int autogradeCommand(const Installation& installation) {
    const std::map<std::string, int (*)(const Installation&, const Assignment&)> platforms = {
        {"gradescope", forGradescope}, {"actions", forActions}, {"classroom50", forClassroom50}};
    const auto platform = platforms.find(option("PLATFORM"));
    if (platform == platforms.end()) {
        throw std::runtime_error("Name the platform: PLATFORM=gradescope, PLATFORM=actions or PLATFORM=classroom50.");
    }
    return platform->second(installation, findAssignment(installation, option("NAME")));
}

} // namespace warpwise
