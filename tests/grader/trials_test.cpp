// The trial API from end to end, on an exercise that lives outside the course.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "grader/check.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr const char* manifest = R"toml(format = 1
file = "answer.cu"
functions = ["void twice(float *data, int width, int height, float factor)",
             "int last(const int *values, int n)",
             "__global__ void greet()"]
output = { file = "expected.txt" }
)toml";

constexpr const char* answer = R"(#include <cstdio>
#include "check.h"
__global__ void greet() { printf("hello from %d\n", threadIdx.x); }
__global__ void scale(float *data, int n, float factor) {
    int i = threadIdx.x;
    if (i < n) data[i] *= factor;
}
__global__ void pick(const int *values, int n, int *result) { *result = values[n - 1]; }
void twice(float *data, int width, int height, float factor) {
    scale<<<1, 64>>>(data, width * height, factor);
    CHECK(cudaDeviceSynchronize());
}
extern "C" int last(const int *values, int n) {
    int *d, result = 0;
    CHECK(cudaMalloc(&d, (n + 1) * sizeof(int)));
    CHECK(cudaMemcpy(d, values, n * sizeof(int), cudaMemcpyHostToDevice));
    pick<<<1, 1>>>(d, n, d + n);
    CHECK(cudaMemcpy(&result, d + n, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d));
    return result;
}
int main() { puts("done"); }
)";

constexpr const char* trials = R"(#include <trial/trial.h>
using namespace trial;
TEST_CASE("in place") {
    const auto data = inout<float>({8, 8}).in(GENERATE(Memory::pinned, Memory::device));
    const Run run = call("twice", data, 8, 8, 2.0f);
    expect(data, [&](int x, int y) { return 2 * data(x, y); });
    budget(run, "global_load_sectors", 8, "Do neighbours read neighbours?");
}
TEST_CASE("returned") {
    const auto values = input<int>(5, 1, 100000000).in(Memory::host);
    const Run run = call("last", values, 5);
    expectReturned(run, values[4]);
    requireResultsFromKernel(run);
}
TEST_CASE("greetings") {
    const std::vector<Print> prints = launch("greet", {1, 3}).prints();
    REQUIRE(prints.size() == 3);
    for (const Print& print : prints) {
        expectThat(print.text == "hello from " + std::to_string(print.thread.x) + "\n", "Wrong greeting.");
    }
}
)";

Report grade(const std::string& answerText, const std::string& trialsText = trials,
             std::optional<Backend> backend = Backend::sim, const std::string& manifestText = manifest) {
    const Folder root;
    const Unit unit{root.path(), "99-sample"};
    root.write(unit.exerciseFolder() / "exercise.toml", manifestText);
    root.write(unit.exerciseFolder() / "expected.txt", "done\n");
    root.write(unit.exerciseFolder() / ".skeleton/answer.cu", "// TODO: All of it.\n");
    root.write(unit.exerciseFolder() / "answer.cu", answerText);
    root.write(unit.exerciseFolder() / "trials.cpp", trialsText);
    return checkExercise(installation(), unit, std::nullopt, {.backend = backend});
}

} // namespace

TEST_CASE("A right answer passes trials of every form") {
    const Report report = grade(answer);
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::pass);
    CHECK(report.steps.back().text == "passes 4 trials with fresh inputs");
}

TEST_CASE("A right answer passes trials of every form on a GPU", "[gpu]") {
    const Report report = grade(answer, trials, std::nullopt);
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::pass);
    CHECK(nameOf(report.backend) == "both");
}

TEST_CASE("Trials catch each kind of wrong answer") {
    const auto [from, to, kind, words] = GENERATE(table<const char*, const char*, std::string, std::string>({
        {"    CHECK(cudaDeviceSynchronize());", "", "missing-sync", "twice with width = 8, height = 8, factor = 2"},
        {"CHECK(cudaDeviceSynchronize());", "cudaDeviceSynchronize(); exit(0);", "crash", "instead of returning"},
        {"CHECK(cudaDeviceSynchronize());", "cudaDeviceSynchronize(); throw 1;", "crash", "twice with"},
        {"data[i] *= factor", "data[i] *= 2 * factor", "wrong-result", "data before, y = 0"},
        {"int i = threadIdx.x;", "int i = threadIdx.x % 8 * 8 + threadIdx.x / 8;", "over-budget", "answer.cu:6"},
        {"return result;", "return result + 1;", "wrong-result", "It should return"},
        {"return result;", "return values[n - 1];", "requirement", "did not come from a kernel"},
        {"return result;", "const_cast<int *>(values)[n] = 0; return result;", "wrong-result",
         "past the end of values"},
        {"CHECK(cudaFree(d));", "", "leak", "answer.cu:15"},
        {"{ printf", "{ if (threadIdx.x > 0) printf", "wrong-result", "2 == 3"},
    }));
    const Report report = grade(edited(answer, from, to));
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::fail);
    CHECK(firstError(report) == kind);
    CHECK_THAT(describe(report), ContainsSubstring(words));
}

TEST_CASE("A device of another size is that size to the host, to a kernel and in a message") {
    const std::string program = R"(#include <cstdio>
__global__ void count() {
    unsigned sms, warps;
    asm("mov.u32 %0, %%nsmid; mov.u32 %1, %%nwarpid;" : "=r"(sms), "=r"(warps));
    printf("%u %u ", sms, warps);
}
void look() {
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, 0);
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 512, 0);
    printf("%d %d %d", gpu.multiProcessorCount, gpu.maxThreadsPerMultiProcessor, blocks);
}
int main() { puts("done"); }
)";
    const std::string looks = R"(#include <trial/trial.h>
using namespace trial;
TEST_CASE("sizes") {
    const std::string usual = call("look").printed();
    expectThat(false, usual + " | " + callOn({.sms = 7, .threadsPerSm = 1024}, "look").printed());
}
)";
    const Report report = grade(program, looks, Backend::sim, R"toml(format = 1
file = "answer.cu"
functions = ["void look()"]
output = { file = "expected.txt" }
)toml");
    INFO(describe(report));
    REQUIRE(firstError(report) == "wrong-result");
    CHECK(report.findings[0].message == "132 64 132 2048 4 | 7 32 7 1024 2");
    CHECK(report.findings[0].trial == "look, on a device with 7 SMs and room for 1024 threads in an SM");
}

TEST_CASE("A manifest's budget holds the program's own run") {
    const std::string budget = std::string(manifest) +
                               "[[require]]\nthat = \"it stores little\"\ncount = \"cost.global_store_sectors\"\n"
                               "at_most = 0\nadvice = \"Less?\"\n";
    CHECK(grade(answer, trials, Backend::sim, budget).verdict() == Verdict::pass);
    const Report report = grade(edited(answer, "puts(", "int v = 1; last(&v, 1); puts("), trials, Backend::sim, budget);
    INFO(describe(report));
    REQUIRE(firstError(report) == "over-budget");
    CHECK(report.findings[0].locations.at(0).line == 8);
    CHECK(report.launches.at(0).cost.at("global_store_sectors") == 1);
}

TEST_CASE("A mistake in the trials is an error, never a pass or a fail") {
    const auto [body, words] = GENERATE(table<std::string, std::string>({
        {"this does not compile", "does not compile"},
        {"SUCCEED();", "never call"},
        {"callOn({.threadsPerSm = 512}, \"last\", input<int>(1), 1);", "at least 1024 threads"},
        {"call(\"twice\", inout<float>(4), 2, 2, 2.0);", "exactly the types"},
        {"launch(\"greet\", {1, 1}); input<int>(2)[2];", "element 2 of a buffer of 2"},
    }));
    const Report report =
        grade(answer, "#include <trial/trial.h>\nusing namespace trial;\nTEST_CASE(\"t\") {" + body + "}");
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::error);
    CHECK_THAT(report.error, ContainsSubstring(words));
}
