// The course's self-check. Its test cases are made from the folders, one for each program, so that they spread over
// the cores. Each is tagged with its lesson's number: make test ONLY=course FILTER='[08]'
#include <algorithm>
#include <cstdlib>
#include <set>

#include <catch2/catch_test_macros.hpp>

#include "base/shell_words.h"
#include "cli/patched_answer.h"
#include "course/documents.h"
#include "course/giveaway.h"
#include "course/order_of_marks.h"
#include "grader/check.h"
#include "grader/course/lesson_page.h"
#include "grader/course/vocabulary.h"
#include "grader/requirements.h"
#include "grader/run.h"
#include "grader/terminal.h"
#include "support/register.h"
#include "support/workbench.h"

namespace warpwise::testing {
namespace {

using Names = std::set<std::string>;

/// GPU= checks the course on another profile. The pages quote the default one.
std::string chosenGpu() {
    const char* name = std::getenv("WARPWISE_OPT_GPU");
    return name != nullptr && device::profileNamed(name) != &device::defaultProfile() ? name : "";
}

// ---- What a unit's folders hold

/// Patches to the solution, and whole programs. Both kinds state in comments how they fail and what they earn.
std::vector<fs::path> wrongAnswersOf(const Unit& unit) {
    std::vector<fs::path> answers = filesIn(unit.solutionFolder() / "wrong", ".patch");
    for (const fs::path& whole : filesIn(unit.solutionFolder() / "wrong", ".cu")) answers.push_back(whole);
    return answers;
}

std::vector<fs::path> rightAnswersOf(const Unit& unit) {
    std::vector<fs::path> answers = filesIn(unit.solutionFolder(), ".cu");
    for (const fs::path& folder : filesIn(unit.solutionFolder(), "")) {
        if (folder.filename() == "wrong" || folder.filename() == "ladder") continue;
        for (const char* extension : {".cu", ".patch"}) {
            for (const fs::path& answer : filesIn(folder, extension)) answers.push_back(answer);
        }
    }
    return answers;
}

std::string statedKindOf(const fs::path& answer) {
    const std::string text = readFile(answer);
    const std::string onChosenGpu = "// On " + chosenGpu() + ", fails with ";
    const std::string opening = contains(text, onChosenGpu) ? onChosenGpu : "// Fails with ";
    const std::string stated = text.substr(opening == onChosenGpu ? text.find(opening) : 0);
    const std::string kind = stated.starts_with(opening) ? split(stated.substr(opening.size()), ':')[0] : "";
    INFO("A wrong answer starts with a line such as: // Fails with out-of-bounds: there is no guard.");
    REQUIRE(findingKindNamed(kind));
    return kind;
}

std::vector<Quotation> quotationsOf(const Unit& unit, const std::string& marker, const Variant& variant) {
    std::vector<Quotation> found = Page(readFile(unit.lessonFolder() / "README.md")).quotations;
    std::erase_if(found, [&](const Quotation& one) { return one.marker != marker || one.subject != variant.name; });
    return found;
}

// ---- On the simulator

void skipOnOlderGpu(const Unit& unit) {
    if (chosenGpu().empty()) return;
    if (std::cmp_less(device::profileNamed(chosenGpu())->architecture(),
                      loadLesson(unit.lessonFolder()).computeCapability)) {
        SKIP(unit.name << " needs a newer GPU than GPU=" << chosenGpu());
    }
}

void checkFolders(const Unit& unit) {
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    {
        INFO("A solution's folder has a README.md and one .cu, named as the exercise's file is.");
        CHECK(filesIn(unit.solutionFolder(), ".cu") == std::vector{unit.solutionFolder() / exercise.file.filename()});
        CHECK(fs::exists(unit.solutionFolder() / "README.md"));
    }
    {
        INFO("It also needs a second right answer in other-style/, and three wrong ones in wrong/. Our own need a "
             "third.");
        CHECK(rightAnswersOf(unit).size() >= (unit.root == installation().root ? 3 : 2));
        CHECK(wrongAnswersOf(unit).size() >= 3);
    }
    INFO("The skeleton tells the student what to do, in comments that start with // TODO:");
    CHECK_FALSE(todosIn(readFile(exercise.skeleton)).empty());
}

void checkPages(const Unit& unit) {
    const Lesson lesson = loadLesson(unit.lessonFolder());
    for (const fs::path& folder : {unit.lessonFolder(), unit.exerciseFolder(), unit.solutionFolder()}) {
        for (const fs::path& page : pagesUnder(folder)) checkPage(page);
    }
    const fs::path page = unit.lessonFolder() / "README.md";
    for (const Quotation& quotation : Page(readFile(page)).quotations) {
        if (quotation.marker == "quote" || quotation.marker == "costs") continue;
        const auto variant = std::ranges::find(lesson.variants, quotation.subject, &Variant::name);
        INFO("The marker at line " << quotation.line
                                   << " must name a variant of lesson.toml, with an output to quote.");
        REQUIRE(variant != lesson.variants.end());
        if (quotation.marker == "report") continue;
        REQUIRE(variant->output.has_value());
        checkQuotation(page, quotation, misquotedLine(quotation.lines, *variant->output), "the expected output");
    }
}

void checkHintsAndQuestions(const Unit& unit) {
    INFO("docs/authoring.md shows the forms, under \"Hints and the self-test\"");
    const LessonPage page = LessonPage::of(unit);
    CHECK(page.hints.size() == 3);
    for (std::size_t i = 0; i < page.hints.size(); ++i) {
        CHECK(page.hints[i].title.starts_with("Hint " + std::to_string(i + 1) + ": "));
        CHECK_FALSE(page.hints[i].text.empty());
    }
    CHECK(page.questions.size() >= 3);
    CHECK(page.questions.size() <= 5);
    for (const Question& question : page.questions) {
        INFO(question.text);
        CHECK_FALSE(question.answer.empty());
    }
}

Report checkProgram(const Unit& unit, const Variant& variant, Backend backend) {
    Report report =
        runLesson(installation(), unit, {.backend = backend, .gpu = chosenGpu(), .nvccFlags = variant.flags});
    INFO(describe(report));
    INFO("If the program is right, bring lesson.toml and the expected output into line with it.");
    REQUIRE(report.verdict() != Verdict::error);
    CHECK(report.exitCode == variant.exitCode);
    if (variant.output) {
        const std::optional<Finding> difference = judgeOutput(*variant.output, report.out);
        CHECK((difference ? difference->message + "\n" + join(difference->excerpt, "\n") : "").empty());
    }
    return report;
}

void checkVariant(const Unit& unit, const Variant& variant) {
    const Report report = checkProgram(unit, variant, Backend::sim);
    Names found;
    for (const Finding& finding : report.findings) {
        // A program that is not broken on purpose may not even earn a warning: students imitate it.
        if (finding.severity == Severity::error || variant.name.empty() ||
            (finding.kind == FindingKind::leak && std::ranges::count(variant.shows, "leak") > 0))
            found.insert(nameOf(finding.kind));
    }
    Names declared(variant.shows.begin(), variant.shows.end());
    if (variant.exitCode != 0) {
        found.erase("crash");
        declared.erase("crash");
    }
    const std::string shown = report.err + renderRun(report, {});
    INFO("make run-" << unit.number() << " wrote:\n" << shown);
    {
        INFO("lesson.toml's `shows` must list exactly the kinds of error that the program has.");
        CHECK(found == declared);
    }
    if (!chosenGpu().empty()) return;
    for (const Quotation& quotation : quotationsOf(unit, "report", variant)) {
        checkQuotation(unit.lessonFolder() / "README.md", quotation, misquotedLine(quotation.lines, shown),
                       "that report");
    }
}

void checkCosts(const Unit& unit) {
    const fs::path page = unit.lessonFolder() / "README.md";
    std::vector<Quotation> quotations = Page(readFile(page)).quotations;
    std::erase_if(quotations, [](const Quotation& one) { return one.marker != "costs"; });
    if (quotations.empty()) return;

    const Report report = runLesson(installation(), unit, {.backend = Backend::sim, .countsCosts = true});
    const std::string shown = renderRun(report, {});
    INFO("make run-" << unit.number() << " COST=1 wrote:\n" << shown);
    for (const Quotation& one : quotations) {
        const bool isTable = !one.subject.empty();
        checkQuotation(page, one, isTable ? miscountedRow(one, report.launches) : misquotedLine(one.lines, shown),
                       "those costs");
    }
}

Report graded(const Unit& unit, const fs::path& answer, std::optional<Backend> backend) {
    return checkExercise(installation(), unit, sourceFileOf(installation(), answer),
                         {.backend = backend, .gpu = chosenGpu()});
}

void checkSkeleton(const Unit& unit) {
    const Report report = graded(unit, loadExercise(unit.exerciseFolder()).skeleton, Backend::sim);
    INFO(describe(report));
    INFO("A skeleton must compile, and must fail until its TODOs are done.");
    CHECK(report.verdict() == Verdict::fail);
    CHECK_FALSE(hasKind(report.findings, FindingKind::compileError));
}

void checkRightAnswer(const Unit& unit, const fs::path& answer) {
    const Report report = graded(unit, answer, Backend::sim);
    INFO(describe(report));
    INFO("If this answer is right, a trial or a requirement is too strict.");
    CHECK(report.verdict() == Verdict::pass);
    if (answer.parent_path() != unit.solutionFolder()) return;
    for (const Usage& usage : report.usages) {
        INFO("The par for " << usage.cost << " must be what the solution takes: " << usage.used);
        CHECK(std::abs(usage.par.value_or(usage.used) - usage.used) <= usage.used / 20);
    }
}

void checkWrongAnswer(const Unit& unit, const fs::path& answer) {
    const Report report = graded(unit, answer, Backend::sim);
    INFO(describe(report));
    INFO("If it passes, add a trial or a requirement that catches it. Its first line states its first error's kind.");
    CHECK(report.verdict() == Verdict::fail);
    CHECK(firstError(report) == statedKindOf(answer));
    if (unit.root != installation().root || !hasKind(report.findings, FindingKind::wrongResult)) return;
    INFO("In our own course, a trial that has any input says how to shrink it.");
    REQUIRE(report.trialCase.has_value());
    const std::string& title = report.trialCase->title;
    const std::string call = title.substr(0, title.find(", on a device with ")); // The device is no input.
    CHECK((report.trialCase->isShrunk || !contains(call, " ")));
}

// ---- On a GPU

/// SKIP= takes lessons' numbers, and "managed" for all that use managed memory.
void skipIfListed(const Unit& unit) {
    const char* list = std::getenv("WARPWISE_OPT_SKIP");
    for (const std::string& word : shellWords(replaceAll(list == nullptr ? "" : list, ",", " "))) {
        if (word == "managed" ? unit.usesManagedMemory() : findUnit(unit.root, word).name == unit.name) {
            SKIP(unit.name << " is left out by SKIP=" << word);
        }
    }
}

void checkVariantOnGpu(const Unit& unit, const Variant& variant) {
    const Report rehearsal = runLesson(installation(), unit, {.backend = Backend::sim, .nvccFlags = variant.flags});
    INFO("A program that may not end never goes to the GPU.");
    REQUIRE_FALSE((hasKind(rehearsal.findings, FindingKind::hang) || hasKind(rehearsal.findings, FindingKind::limit)));
    CHECK(checkProgram(unit, variant, Backend::gpu).backend == Backend::gpu);
}

void checkRightAnswerOnGpu(const Unit& unit, const fs::path& answer) {
    const Report report = graded(unit, answer, std::nullopt);
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::pass);
    CHECK(nameOf(report.backend) == "both");
}

void checkWrongAnswerOnGpu(const Unit& unit, const fs::path& answer) {
    const Report simulated = graded(unit, answer, std::nullopt);
    INFO(describe(simulated));
    CHECK(firstError(simulated) == statedKindOf(answer));
    CHECK(nameOf(simulated.backend) == "sim");

    // A GPU can confirm only wrong values, and only those of a program that is otherwise sound.
    if (!firstError(simulated).starts_with("wrong-") || hasKind(simulated.findings, FindingKind::uninitializedRead))
        return;
    if (contains(readFile(answer), "// A GPU may not show it")) return;
    const Report real = graded(unit, answer, Backend::gpu);
    INFO(describe(real));
    CHECK(hasKind(real.findings, simulated.findings[0].kind));
}

// ---- Registration

std::vector<Variant> variantsOf(const Unit& unit) {
    try {
        return loadLesson(unit.lessonFolder()).variants;
    } catch (const std::runtime_error& problem) {
        addTest(unit.name + ": its manifest loads", "[" + unit.number() + "]",
                [reason = std::string(problem.what())] { FAIL(reason); });
        return {};
    }
}

void addTestsOf(const Unit& unit) {
    const std::string tag = "[" + unit.number() + "]";
    const auto add = [&](const std::string& name, const std::function<void()>& onSimulator,
                         const std::function<void()>& onGpu = {}, const std::string& moreTags = "") {
        addTest(unit.name + ": " + name, tag + moreTags, [=] {
            skipOnOlderGpu(unit);
            onSimulator();
        });
        if (!onGpu) return;
        addTest(unit.name + ": " + name + " on a GPU", tag + "[gpu]", [=] {
            skipIfListed(unit);
            onGpu();
        });
    };
    const auto nameOfAnswer = [&](const fs::path& answer) {
        return answer.lexically_relative(unit.solutionFolder()).string();
    };

    // A lab has no lesson to check. make self-check says more about it.
    if (fs::is_directory(unit.exerciseFolder() / "cases") && !fs::exists(unit.lessonFolder() / "lesson.toml")) {
        return add("the solution passes, and the skeleton fails", [=] {
            const Exercise lab = loadExercise(unit.exerciseFolder());
            checkRightAnswer(unit, unit.solutionFolder() / lab.file.filename());
            CHECK(graded(unit, lab.skeleton, Backend::sim).verdict() == Verdict::fail);
        });
    }

    add("its folders are complete, and give no answer away", [=] {
        checkFolders(unit);
        checkNoGiveaway(unit);
    });
    add("its pages match their files", [=] {
        checkPages(unit);
        checkCosts(unit);
    });
    add("it has three hints, and three to five questions", [=] { checkHintsAndQuestions(unit); });
    add("the skeleton compiles and fails", [=] { checkSkeleton(unit); }, {}, "[slow]");
    // This marks ten answers in full, so make test-slow takes every fourth lesson's.
    add(
        "its marks are in the right order", [=] { checkOrderOfMarks(unit, wrongAnswersOf(unit)); }, {},
        std::stoi(unit.number()) % 4 == 0 ? "[slow]" : "[slow][exhaustive]");
    for (const Variant& variant : variantsOf(unit)) {
        const std::function<void()> onGpu = [=] { checkVariantOnGpu(unit, variant); };
        add((variant.name.empty() ? "the program" : "variant " + variant.name) + " runs as expected",
            [=] { checkVariant(unit, variant); }, variant.runsOnGpu ? onGpu : nullptr);
    }
    for (const fs::path& answer : rightAnswersOf(unit)) {
        add(
            nameOfAnswer(answer) + " passes", [=] { checkRightAnswer(unit, answer); },
            [=] { checkRightAnswerOnGpu(unit, answer); });
    }
    for (const fs::path& answer : wrongAnswersOf(unit)) {
        add(
            nameOfAnswer(answer) + " fails", [=] { checkWrongAnswer(unit, answer); },
            [=] { checkWrongAnswerOnGpu(unit, answer); }, "[slow]");
    }
}

const std::size_t unitsFound = [] {
    const std::vector<Unit> units = unitsOf(installation().course());
    std::ranges::for_each(units, addTestsOf);
    return units.size();
}();

TEST_CASE("The course has lessons, and each can be named") {
    Names names;
    for (const Unit& unit : unitsOf(installation().course())) names.insert(unit.shortName());
    CHECK(unitsFound > 0);
    INFO("Two lessons have the same number.");
    CHECK(names.size() == unitsFound);
}

} // namespace
} // namespace warpwise::testing
