// What a lab's results are held to, the course's variants, and what counts as a copy.
#include <random>

#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "classroom/authoring/mutation.h"
#include "classroom/authoring/recording.h"
#include "classroom/copies/similarity.h"
#include "classroom/variants/parameters.h"
#include "grader/check.h"
#include "grader/result_files.h"
#include "support/register.h"
#include "support/workbench.h"

namespace warpwise::testing {
namespace {

template <typename T>
std::string bytesOfValues(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

TEST_CASE("A file's numbers are compared within the tolerance, and whole ones exactly") {
    const Closeness usual;
    CHECK_FALSE(differenceBetween("2\n1.5 3 1e6\n", "2\r\n1.50001,3.00001\n\n1000001", usual));
    CHECK(differenceBetween("1000000", "1000001", usual));
    CHECK(differenceBetween("1.5", "nan", usual));
    CHECK(differenceBetween("1 2", "1", usual) == "ends after 1 value, and should go on.");
    CHECK(differenceBetween("1", "1 2", usual) == "should end after 1 value, but goes on.");
    CHECK(differenceBetween("1\n2.5", "1\n2.6", usual) ==
          "has 2.6 in line 2, as its value number 2, and should have 2.5.");
    CHECK_FALSE(differenceBetween("P2 200", "P2 201", {.slack = 1}));

    const std::string floats = bytesOfValues<float>({1, 300});
    CHECK(differenceBetween(floats, bytesOfValues<float>({1, 300.01F}), usual));
    CHECK_FALSE(differenceBetween(floats, bytesOfValues<float>({1, 300.01F}), {.elements = "float32"}));
    CHECK(differenceBetween(floats, bytesOfValues<float>({1, 301}), {.elements = "float32"}));
    CHECK(differenceBetween(floats, bytesOfValues<float>({1, NAN}), {.elements = "float32"}));
    CHECK(differenceBetween(bytesOfValues<int>({7}), bytesOfValues<int>({8}), {.elements = "float32"}));
    CHECK_FALSE(differenceBetween("\x01\xf0", "\x02\xef", {.slack = 1, .elements = "uint8"}));
    CHECK(differenceBetween("\x01\xf0", "\x03\xf0", {.slack = 1, .elements = "uint8"}));
}

TEST_CASE("A recorded output leaves times open, and holds on to results") {
    const auto [line, expected] = GENERATE(table<std::string, std::string>({
        {"Launching kernel...0.000012 s", "Launching kernel...{{text}} s"},
        {"GPU time:   3, sum: 7.5", "GPU time:{{text}}, sum: 7.5"},
        {"n = 100: [1.5 ms] [20.1 GB/s] PASSED", "n = 100: [{{text}} ms] [{{text}} GB/s] PASSED"},
        {"Speedup inf", "Speedup{{text}}"},
        {"5 sums of 3 samples, 2 times", "5 sums of 3 samples, 2 times"},
        {"a = {{1, 2}}", "a = {{text}}1, 2}}"},
    }));
    CHECK(expectationOf(line, line, 1e-4) == expected + "\n");
    CHECK_FALSE(ExpectedOutput(expected, 1e-4).compare(line));
    CHECK(expectationOf("seed 5, n 3", "seed 6, n 3", 1e-4) == "seed{{text}}, n 3\n");
    CHECK_THROWS(expectationOf("a\nb", "a", 1e-4));
}

TEST_CASE("Operators get spaces, but not in strings, numbers or directives") {
    CHECK(withSpacedOperators("#include <a/b>\nif(i<n&&j>=1e-5) x[i]+=f(\"a+b\")*-y++;\n") ==
          "#include <a/b>\nif (i < n && j >= 1e-5) x[i] += f(\"a+b\")*-y++;\n");
}

TEST_CASE("A mistake in variants.toml is named") {
    const Folder folder;
    const Unit unit{folder / "course", "08-vector-add"};
    for (const char* part : {"lessons", "exercises", "solutions"}) {
        fs::create_directories(unit.root / part);
        fs::copy(installation().root / part / unit.name, unit.root / part / unit.name, fs::copy_options::recursive);
    }
    const auto [text, complaint] = GENERATE(table<std::string, std::string>({
        {"places = ['@{k} * a']\n[parameters]\nk = [2, 2]", "a list of different values"},
        {"places = ['@{k} * z']\n[parameters]\nk = [2, 3]", "a place reads \"2 * z\""},
        {"places = ['@{j} * a']\n[parameters]\nk = [2, 3]", "has a mistake"},
        {"places = ['@{-k} * a']\n[parameters]\nk = [2, 3]", "write 0 - k"},
        {"[parameters]\nk = [2, 3]", "places is missing"},
    }));
    writeFile(unit.solutionFolder() / "variants.toml", "format = 1\n" + text);
    CHECK_THROWS_WITH(
        makeVariant(installation(), folder / "store", unit, variantsOf(unit).back()),
        Catch::Matchers::ContainsSubstring(complaint) && Catch::Matchers::ContainsSubstring("variants.toml"));
}

void checkVariantsOf(const Unit& unit, bool triesAll) {
    const Folder store;
    const std::string file = loadExercise(unit.exerciseFolder()).file.filename();
    const std::vector<Choices> all = variantsOf(unit);
    fs::path previous = unit.solutionFolder() / file;
    for (std::size_t i = triesAll ? 1 : all.size() - 1; i < all.size(); ++i) {
        const Unit variant = makeVariant(installation(), store / "", unit, all[i]);
        const auto check = [&](const fs::path& answer) {
            return checkExercise(installation(), variant, answer, {.backend = Backend::sim, .shrinks = false});
        };
        const Report own = check(variant.solutionFolder() / file);
        INFO(all[i].words() << "\n" << describe(own));
        CHECK(own.verdict() == Verdict::pass);
        for (const fs::path& other :
             std::set{unit.solutionFolder() / file, std::exchange(previous, variant.solutionFolder() / file)})
            CHECK(check(other).verdict() == Verdict::fail);
    }
}

const int unitsWithVariants = [] {
    int count = 0;
    for (const Unit& unit : unitsOf(installation().root)) {
        if (!hasVariants(unit)) continue;
        const std::string tags = "[variants][" + unit.number() + "]";
        addTest(unit.name + ": its last variant takes its own solution, and not the public one", tags,
                [=] { checkVariantsOf(unit, false); });
        addTest(unit.name + ": so does every variant", tags + "[exhaustive]", [=] { checkVariantsOf(unit, true); });
        ++count;
    }
    return count;
}();

TEST_CASE("At least eight exercises have variants") {
    CHECK(unitsWithVariants >= 8);
}

/// Random statements, with names that start with `prefix`.
std::string madeUpAnswer(unsigned seed, int lines, const std::string& prefix = "v") {
    std::mt19937 dice(seed);
    const auto name = [&] { return prefix + std::to_string(dice() % 5); };
    const auto sign = [&] { return "+-*/%&|^"[dice() % 8]; };
    std::string text;
    for (int line = 0; line < lines; ++line) {
        text += name() + " = " + name();
        for (int term = 0; term < 3; ++term) (text += sign()) += name();
        text += ";\n";
    }
    return text;
}

TEST_CASE("A copy is found through new names, layout, comments and padding") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    const std::string skeleton = madeUpAnswer(100, 40);
    std::vector<std::string> answers = {
        skeleton + madeUpAnswer(seed, 20),
        skeleton + "/* Mine. */ {" + replaceAll(madeUpAnswer(seed, 20, "other"), ";\n", " ; // Yes.\n\t") + "}",
        madeUpAnswer(seed + 10, 15) + skeleton + madeUpAnswer(seed, 20, "x"),
    };
    for (unsigned other = 0; other < 30; ++other) answers.push_back(skeleton + madeUpAnswer(1000 + other, 20));
    const std::vector<Likeness> found = likenessesAmong(answers, {{skeleton}, {}, {}});
    REQUIRE(found.size() == 1);
    CHECK(found[0].answers == std::vector<std::size_t>{0, 1, 2});
}

TEST_CASE("The skeleton and a short answer are no copies, but a long one is however many have it") {
    const std::string skeleton = madeUpAnswer(100, 40);
    const std::string solution = skeleton + madeUpAnswer(5, 30);
    const auto among = [&](std::size_t count, const std::string& answer) {
        return likenessesAmong({count, answer}, {{skeleton}, {}, {solution}});
    };
    CHECK(among(2, skeleton).empty());
    CHECK(among(2, skeleton + madeUpAnswer(1, 10)).empty());
    CHECK(among(50, skeleton + madeUpAnswer(1, 14)).empty());
    CHECK(among(50, skeleton + madeUpAnswer(1, 30)).at(0).answers.size() == 50);
    CHECK(among(1, replaceAll(solution, "v", "y")).at(0).isLikeASolution);
}

} // namespace
} // namespace warpwise::testing
