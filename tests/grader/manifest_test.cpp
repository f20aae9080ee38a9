#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

struct Mistake {
    const char* right;
    const char* wrong;
    const char* message;
};

constexpr const char* lessonText = R"(format = 1
title = "Add"
program = "add.cu"
output = { file = "expected.txt" }

[[variants]]
name = "endless"
flags = "-DA -DB"
shows = ["hang"]
exit_code = 70
)";

constexpr const char* exerciseText = R"(format = 1
file = "add.cu"
output = { file = "expected.txt", lines_from_kernel = [1] }

[[require]]
that = "it launches"
count = "launches"
at_least = 1
advice = "Does it?"
)";

struct Files : Folder {
    Files(const char* manifest, const std::string& text) {
        for (const char* name : {"add.cu", ".skeleton/add.cu", "expected.txt"}) write(name, "text\n");
        write(manifest, text);
    }
};

} // namespace

TEST_CASE("A lesson's variants are read, and one that hangs is kept from the GPU") {
    const Lesson lesson = loadLesson(Files("lesson.toml", lessonText).path());
    REQUIRE(lesson.variants.size() == 2);
    CHECK(lesson.variants[0].runsOnGpu);
    CHECK_FALSE(lesson.variants[1].runsOnGpu);
    CHECK(lesson.variants[1].flags == std::vector<std::string>{"-DA", "-DB"});
    CHECK(lesson.variants[1].exitCode == 70);
}

TEST_CASE("A mistake in lesson.toml is named, with its line") {
    const auto [right, wrong, message] = GENERATE(values<Mistake>({
        {"format = 1", "format = 2", "format = 1"},
        {"title", "titel", "lesson.toml:2: titel is no key here"},
        {"\"Add\"", "3", "lesson.toml:2: title takes text"},
        {"\"Add\"", "\"Add", "lesson.toml:2:"},
        {"add.cu", "sub.cu", "sub.cu, which does not exist"},
        {"\"hang\"", "\"hangs\"", "lesson.toml:9: shows has \"hangs\""},
        {"70", "true", "exit_code takes a whole number"},
        {"name = \"endless\"", "", "name is missing"},
    }));
    const Files files("lesson.toml", edited(lessonText, right, wrong));
    CHECK_THROWS_WITH(loadLesson(files.path()), ContainsSubstring(message));
}

TEST_CASE("A mistake in exercise.toml is named") {
    CHECK(loadExercise(Files("exercise.toml", exerciseText).path()).requirements.size() == 1);
    const auto [right, wrong, message] = GENERATE(values<Mistake>({
        {"\"launches\"", "\"lunches\"", "exercise.toml:7: count is none"},
        {"at_least = 1", "", "at_least or at_most is missing"},
        {"at_least = 1", "at_least = 2\nat_most = 1", "is above at_most"},
        {"[1]", "[2]", "2, which is no line"},
        {"add.cu", "sub.cu", ".skeleton"},
        {"format = 1", "format = 1\nfunctions = [\"void f(int n)\"]", "trials.cpp go together"},
    }));
    const Files files("exercise.toml", edited(exerciseText, right, wrong));
    CHECK_THROWS_WITH(loadExercise(files.path()), ContainsSubstring(message));
}

TEST_CASE("A lesson is found by its number, with or without zeros") {
    const Folder root;
    root.write("lessons/00-first/x", "");
    root.write("exercises/08-second/x", "");
    for (const char* name : {"8", "08", "08-second"}) CHECK(findUnit(root.path(), name).name == "08-second");
    CHECK(findUnit(root.path(), "0").name == "00-first");
    CHECK_THROWS_WITH(findUnit(root.path(), "80"), ContainsSubstring("The lessons are 00, 08."));
}
