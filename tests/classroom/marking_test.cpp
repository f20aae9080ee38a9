// The rules of docs/marks.md, on reports that are written out here, and the escaping of students' text.
#include "classroom/grading/marking.h"

#include <algorithm>
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "classroom/assignment/student_files.h"
#include "classroom/grading/digest.h"
#include "classroom/results/markup.h"
#include "grader/check.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;

namespace {

/// Each step has a bit of its own, so a mark says which steps earned it.
AssignedExercise exercise() {
    return {{},
            "a.cu",
            100,
            {{Criterion::compiles, 1},
             {Criterion::output, 2},
             {Criterion::trials, 4},
             {Criterion::clean, 8},
             {Criterion::requirements, 85}}};
}

Finding finding(const std::string& kind, const std::string& trial = "") {
    return {.kind = findingKindNamed(kind).value(), .title = kind, .message = "", .trial = trial};
}

/// One character for each stage, in their order: + passed, - failed, . did not run.
Report reportWith(std::string_view steps, const std::vector<Finding>& findings = {}) {
    Report report;
    report.file = "a.cu";
    report.findings = findings;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (steps[i] != '.') report.steps.push_back({steps[i] == '+', "a step", static_cast<Stage>(i)});
    }
    return report;
}

Graded markOf(const Report& report) {
    Assessment answer{report, {}};
    answer.evidence.kernelsWork = true;
    return forStudent({report, earnedBy(answer, {})});
}

std::optional<double> markFor(std::string_view steps, const std::vector<Finding>& findings = {}) {
    return pointsFor(exercise(), markOf(reportWith(steps, findings)));
}

} // namespace

TEST_CASE("with shares for the steps, each earns its credit only as the rules say", "[marks]") {
    CHECK(markFor("+++++") == 100);
    CHECK(markFor("++.+.") == 100);
    CHECK(markFor("-....", {finding("compile-error")}) == 0);
    CHECK(markFor(".....", {finding("compile-error")}) == 0);
    CHECK(markFor("+..-.", {finding("hang")}) == 1);
    CHECK(markFor("+--++", {finding("wrong-output"), finding("wrong-result", "f")}) == 1);
    CHECK(markFor("++-++", {finding("out-of-bounds", "f")}) == 3);
    CHECK(markFor("+-+++", {finding("wrong-output")}) == 5);
    CHECK(markFor("++++-", {finding("requirement")}) == 5);
    CHECK(markFor("+++-.", {finding("leak")}) == 7);
    CHECK(markFor("++.-.", {finding("leak")}) == 7);
    CHECK(markFor("+-.++", {finding("wrong-output")}) == 1);
    CHECK(markFor("++-++", {finding("over-budget", "f")}) == 15);
    CHECK(markFor("++++-", {finding("over-budget")}) == 15);
    CHECK(markFor("++-++", {finding("over-budget", "f"), finding("race", "f")}) == 3);
    CHECK(markFor("+++++", {finding("limit")}) == 92);
    CHECK(markFor("+..-.", {finding("unsupported")}) == std::nullopt);

    Report skeleton = reportWith("+--+-", {finding("wrong-output")});
    skeleton.isUntouched = true;
    CHECK(pointsFor(exercise(), markOf(skeleton)) == 0);
}

TEST_CASE("no failing report gets full points", "[marks]") {
    AssignedExercise tiny = exercise();
    tiny.points = 0.05;
    for (int combination = 0; combination < 243; ++combination) {
        std::string steps;
        for (int rest = combination; steps.size() < bySteps.size(); rest /= 3) steps += "+-."[rest % 3];
        for (const Finding& mistake : {finding("limit"), finding("over-budget", "f"), finding("requirement")}) {
            INFO(steps << " " << nameOf(mistake.kind));
            CHECK(markFor(steps, {mistake}) < 100);
            CHECK(pointsFor(tiny, markOf(reportWith(steps, {mistake}))) < tiny.points);
            CHECK(pointsFor(AssignedExercise{{}, "a.cu"}, markOf(reportWith(steps, {mistake}))) < 10);
        }
    }
}

TEST_CASE("marks are written with at most two decimals", "[marks]") {
    CHECK(markText(0) == "0");
    CHECK(markText(100) == "100");
    CHECK(markText(7.5) == "7.5");
    CHECK(markText(1.005) == "1.01");
    CHECK(markText(10.0 / 3) == "3.33");
}

TEST_CASE("feedback hides the staging folder, the seed, and what a trial wrote to stderr", "[marks]") {
    Report report = reportWith("++--.", {finding("crash", "f with n = 3"), finding("crash")});
    report.file = "/staging/7/a.cu";
    report.seed = 987654;
    report.findings[0].excerpt = {"the trial's inputs"};
    report.findings[1].excerpt = {"main's \x1b[2Jwords"};
    report.findings[1].message = "/staging/7/a.cu is odd.";
    const std::string feedback = feedbackOn(exercise(), markOf(report));
    INFO(feedback);
    for (const char* hidden : {"staging", "987654", "trial's inputs", "\x1b"}) CHECK_FALSE(contains(feedback, hidden));
    for (const char* shown : {"main's \\x1b[2Jwords", "a.cu is odd.", "3 of 100"}) CHECK(contains(feedback, shown));
}

TEST_CASE("a folder's checksum follows names and contents, and not its place", "[marks]") {
    CHECK(digestsOfTexts({"abc"})[0] == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    const Folder folder;
    folder.write("-one\n/a.cu", "x");
    folder.write("same/a.cu", "x");
    folder.write("renamed/b.cu", "x");
    folder.write("header/a.cu", "x");
    folder.write("header/a.h", "");
    const auto digests = digestsOfFolders({folder / "-one\n", folder / "same", folder / "renamed", folder / "header"});
    CHECK(digests[0] == digests[1]);
    CHECK(std::set(digests.begin(), digests.end()).size() == 3);
}

TEST_CASE("any bytes become text in markup, and a safe name of a file", "[marks]") {
    const auto escapedForMarkup = [](const std::string& text) {
        return renderMarkup("{{ rows.0.text }}", {{"rows", {{{"text", text}}}}});
    };
    CHECK(escapedForMarkup("{{ 1 + 1 }}\n## endif") == "{{ 1 + 1 }}\n## endif");
    CHECK(escapedForMarkup("f<<<1, 2>>>(&é, \"'\")\n") ==
          "f&lt;&lt;&lt;1, 2&gt;&gt;&gt;(&amp;é, &quot;&apos;&quot;)\n");
    CHECK(escapedForMarkup(std::string("\0\x1b\xff\xef\xbf\xbf", 6)) == R"(\x00\x1b\xff\xef\xbf\xbf)");
    CHECK(fileNamesFor({"a/b", "a_b", "A_B", "..", "-rf", "Zoë Ng_1"}) ==
          std::vector<std::string>{"a_b~3", "a_b", "A_B~2", "_.._", "_-rf", "Zoë Ng_1"});

    std::mt19937 random(1);
    std::vector<std::string> labels(300);
    for (std::string& label : labels) {
        for (std::size_t length = random() % 300; label.size() < length;) label += static_cast<char>(random());
        const std::string safe = escapedForMarkup(label);
        CHECK(std::ranges::none_of(safe, [](unsigned char c) { return (c < 0x20 && c != '\n') || c >= 0xF5; }));
        CHECK(safe.size() == sizeInMarkup(label));
        CHECK(safe.find_first_of("<>\"'") == std::string::npos);
    }
    const Folder folder;
    for (const std::string& name : fileNamesFor(labels)) writeFile(folder / (name + ".txt"), "");
    CHECK(filesUnder(folder.path()).size() == labels.size());
}
