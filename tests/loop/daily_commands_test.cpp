// Progress, hints, quizzes, solutions and resets, as a student meets them.
#include <future>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "grader/course/progress.h"
#include "loop/small_course.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("A pass is explained, and lasts as long as the file's content") {
    const SmallCourse course;
    CHECK_THAT(course.run({"status"}).out, ContainsSubstring("Start with lesson 01") && ContainsSubstring("0 of 2"));
    writeFile(course.answer, SmallCourse::right);
    CHECK(course.standing() == "unchecked");

    CHECK_THAT(course.run({"check", "1"}).out, ContainsSubstring("Each allocation is freed once.") &&
                                                   ContainsSubstring("lessons/02-second") &&
                                                   !ContainsSubstring("remark"));
    CHECK_THAT(course.run({"status"}).out, ContainsSubstring("1 of 2 passed"));
    CHECK_THAT(course.run({"next"}).out, ContainsSubstring("exercises/02-second/answer.cu"));
    CHECK_THAT(course.run({"solution", "1"}).out, ContainsSubstring("cudaFree(p);") && !ContainsSubstring("[y/N]"));

    writeFile(course.answer, SmallCourse::leaking);
    CHECK(course.standing() == "unchecked");
    writeFile(course.answer, replaceAll(SmallCourse::right, "\n", "\r\n"));
    CHECK(course.standing() == "passed");
}

TEST_CASE("Only the whole verdict on the exercise's own file is progress") {
    const SmallCourse course;
    writeFile(course.answer, SmallCourse::right);
    CHECK(course.run({"check", "1"}, {{"FILE", "solutions/01-first/answer.cu"}}).exitCode == 0);
    course.run({"check", "1"}, {{"BACKEND", "gpu"}});
    CHECK_FALSE(fs::exists(course.progressFile));
    course.run({"check", "1"}, {{"FILE", "exercises/01-first/answer.cu"}});
    CHECK(course.standing() == "passed");
}

TEST_CASE("Hints start with the finding, and advance one step a call") {
    const SmallCourse course;
    const auto hint = [&] { return course.run({"hint", "01"}).out; };
    writeFile(course.answer, SmallCourse::leaking);
    CHECK_THAT(course.run({"check"}).out, ContainsSubstring("make hint-01"));
    CHECK(course.standing() == "failing");

    writeFile(course.answer, std::string(SmallCourse::leaking) + "// Edited since.\n");
    CHECK_THAT(hint(), ContainsSubstring("Who frees it?") && !ContainsSubstring("pairs"));
    writeFile(course.answer, SmallCourse::leaking);
    CHECK_THAT(hint(), ContainsSubstring("answer.cu:3") && ContainsSubstring("cudaMalloc(&p, 4);") &&
                           ContainsSubstring("leak, from docs/findings.md") && !ContainsSubstring("pairs"));
    CHECK_THAT(course.run({"check", "1"}).out, ContainsSubstring("make hint-01 for a nudge"));
    CHECK_THAT(hint(), ContainsSubstring("pairs") && !ContainsSubstring("then free"));
    CHECK_THAT(hint(), ContainsSubstring("then free") && ContainsSubstring("make solution-01"));
    CHECK_THAT(hint(), ContainsSubstring("Who frees it?") && ContainsSubstring("then free"));
}

TEST_CASE("The quiz marks what it can, and shows no answer without a reply") {
    const SmallCourse course;
    CHECK_THAT(course.replyTo({"quiz", "1"}, " NotSo\nbecause"), ContainsSubstring("Right.") &&
                                                                     ContainsSubstring("Memory is scarce.") &&
                                                                     ContainsSubstring("1 of 1 marked"));
    CHECK_THAT(course.replyTo({"quiz", "1"}, "true\n\n"), ContainsSubstring("Not quite.\n  It would leak."));
    CHECK_THAT(course.run({"quiz", "1"}).out, ContainsSubstring("Explain why.") && !ContainsSubstring("leak"));
}

TEST_CASE("An unsolved exercise's solution takes a yes") {
    const SmallCourse course;
    for (const char* refusal : {"", "\n", "no\n"}) {
        CHECK_THAT(course.replyTo({"solution", "1"}, refusal),
                   ContainsSubstring("[y/N]") && !ContainsSubstring("cudaFree"));
    }
    CHECK_THAT(course.replyTo({"solution", "1"}, "Y\n"),
               ContainsSubstring("cudaFree(p);") && ContainsSubstring("freed once"));
    CHECK(readFile(course.answer) == SmallCourse::skeleton);
}

TEST_CASE("Each reset keeps a copy of its own") {
    const SmallCourse course;
    for (const std::string number : {"1", "2"}) {
        writeFile(course.answer, "attempt " + number);
        CHECK_THAT(course.run({"reset", "1"}).out,
                   ContainsSubstring(".warpwise/kept/01-first/answer." + number + ".cu"));
        CHECK(readFile(course.answer) == SmallCourse::skeleton);
    }
    CHECK(readFile(course / ".warpwise/kept/01-first/answer.1.cu") == "attempt 1");
    CHECK(readFile(course / ".warpwise/kept/01-first/answer.2.cu") == "attempt 2");

    fs::remove(course.answer);
    course.run({"reset", "1"});
    CHECK(readFile(course.answer) == SmallCourse::skeleton);
}

TEST_CASE("A reset that cannot keep a copy changes nothing") {
    const SmallCourse course;
    course.write(".warpwise", "a file where the folder should be");
    writeFile(course.answer, "my work");
    CHECK(course.run({"reset", "1"}).exitCode == 2);
    CHECK(readFile(course.answer) == "my work");
}

TEST_CASE("A damaged progress file is kept aside") {
    const std::string damaged =
        GENERATE("", "{\"format\": 1, \"exer", "[]", R"({"format":1,"exercises":{"01-first":3}})");
    const SmallCourse course;
    course.write(course.progressFile, damaged);
    const Outcome outcome = course.run({"hint", "1"});
    CHECK_THAT(outcome.out, ContainsSubstring("Hint 1"));
    CHECK_THAT(outcome.err, ContainsSubstring(".warpwise/progress.damaged.1.json"));
    CHECK(readFile(course / ".warpwise/progress.damaged.1.json") == damaged);
    CHECK_THAT(course.run({"hint", "1"}).out, ContainsSubstring("Hint 2"));
}

TEST_CASE("A progress file of format 1 opens whole") {
    const SmallCourse course;
    // As 411aa32 records SmallCourse::right and SmallCourse::leaking.
    course.write(course.progressFile, R"({"format": 1, "exercises": {
      "01-first": {"fingerprint": "15922862352247329643", "passed": true, "findingWasHinted": false, "hintsShown": 2,
        "finding": {"advice": "", "kind": "", "message": "", "place": "", "source": "", "title": ""}},
      "02-second": {"fingerprint": "11943095996964794044", "passed": false, "findingWasHinted": false, "hintsShown": 0,
        "finding": {"advice": "", "kind": "leak", "message": "", "place": "", "source": "", "title": "Not freed"}}}})");
    writeFile(course.answer, SmallCourse::right);
    course.write("exercises/02-second/answer.cu", SmallCourse::leaking);
    CHECK(course.standing() == "passed");

    // A hint rewrites the file, here while the first answer is not the one that passed.
    writeFile(course.answer, SmallCourse::leaking);
    CHECK_THAT(course.run({"hint", "2"}).out, ContainsSubstring("Not freed"));
    CHECK_THAT(readFile(course.progressFile), ContainsSubstring(R"("format": 2)"));
    CHECK(course.standing() == "unchecked");
    writeFile(course.answer, replaceAll(SmallCourse::right, "\n", "\r\n"));
    CHECK(course.standing() == "passed");
    CHECK_THAT(course.run({"hint", "1"}).out, ContainsSubstring("Hint 3"));
}

TEST_CASE("A fingerprint is the same on every machine") {
    const Folder folder;
    folder.write("answer.cu", "abc");
    CHECK(fingerprintOf(folder / "answer.cu") == "xxh3:8696274497037089104");
}

TEST_CASE("A progress file of a newer format is left alone") {
    const SmallCourse course;
    course.write(course.progressFile, R"({"format": 3})");
    const Outcome outcome = course.run({"hint", "1"});
    CHECK(outcome.exitCode == 0);
    CHECK_THAT(outcome.err, ContainsSubstring("newer version"));
    CHECK(readFile(course.progressFile) == R"({"format": 3})");
}

TEST_CASE("Updates side by side are all kept") {
    const Folder folder;
    const ProgressFile progress(folder.path(), [](const std::string&) {});
    const auto countToTwenty = [&] {
        for (int i = 0; i < 20; ++i)
            progress.update({"", "01-first"}, [](ExerciseRecord& record) { ++record.hintsShown; });
    };
    std::future<void> other = std::async(std::launch::async, countToTwenty);
    countToTwenty();
    other.get();
    CHECK(progress.read()["01-first"].hintsShown == 40);
}
