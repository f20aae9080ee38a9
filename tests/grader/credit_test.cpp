// Who does the work, and what a flawed answer earns, on edits of the course's solutions. The self-check has the order
// of marks for each exercise.
#include "grader/credit.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "grader/check.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;

namespace {

struct Edited {
    Edited(const std::string& number, const std::vector<std::pair<std::string, std::string>>& edits) {
        const Unit unit = findUnit(installation().root, number);
        const Exercise exercise = loadExercise(unit.exerciseFolder());
        std::string text = readFile(unit.solutionFolder() / exercise.file.filename());
        for (const auto& [from, to] : edits) text = edited(text, from, to);
        const Folder folder;
        answer = assessAnswer(installation(), unit, folder.write(exercise.file.filename(), text), {});
        earned = earnedBy(answer, {});
        UNSCOPED_INFO(describe(answer.report));
    }

    bool passes() const { return answer.report.verdict() == Verdict::pass; }
    double outOfTen() const { return percentFor(defaultCredit(), earned) / 10; }

    Assessment answer;
    Earned earned;
};

/// Exercise 22, with other kernels and another body for findMin.
Edited reduction(const std::string& kernels, const std::string& body) {
    return {"22",
            {{"// Leaves the smallest", "#include <algorithm>\n" + kernels + "\n//"},
             {"    minByTree<<<blocks, THREADS>>>(d_a, d_min, n);", body}}};
}

constexpr const char* copyAndStore = R"(
__global__ void copy(const int *a, int *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) b[i] = a[i];
}
__global__ void store(int *result, int value) { *result = value; })";

} // namespace

TEST_CASE("An answer that computes on the host fails and earns nothing, however the data gets there", "[credit]") {
    const std::string fetch = GENERATE("CHECK(cudaMemcpy(h.data(), d_b, n * sizeof(int), cudaMemcpyDeviceToHost));",
                                       "for (int i = 0; i < n; i += 500) CHECK(cudaMemcpy(&h[i], d_b + i, 4 * "
                                       "std::min(500, n - i), cudaMemcpyDefault));",
                                       "CHECK(cudaDeviceSynchronize()); h.assign(d_b, d_b + n);");
    const std::string allocate = contains(fetch, "assign") ? "cudaMallocManaged" : "cudaMalloc";
    const Edited result = reduction(
        copyAndStore, "int *d_b; CHECK(" + allocate + "(&d_b, n * sizeof(int)));" +
                          "copy<<<blocks, THREADS>>>(d_a, d_b, n); std::vector<int> h(n);" + fetch +
                          "store<<<1, 1>>>(d_min, *std::min_element(h.begin(), h.end()));" + "CHECK(cudaFree(d_b));");
    REQUIRE(result.answer.report.hasErrors());
    CHECK(result.answer.report.findings[0].title == "the host does the work");
    CHECK(result.outOfTen() == 0);
}

TEST_CASE("A host that finishes a few partial results passes", "[credit]") {
    CHECK(reduction(std::string(copyAndStore) + R"(
__global__ void minOfEachWarp(const int *a, int *partial, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? a[i] : INT_MAX;
    for (int step = 16; step > 0; step /= 2) value = min(value, __shfl_down_sync(~0u, value, step));
    if (i % 32 == 0) partial[i / 32] = value;
})",
                    R"(std::vector<int> h(blocks * THREADS / 32);
    int *d_partial;
    CHECK(cudaMalloc(&d_partial, h.size() * sizeof(int)));
    minOfEachWarp<<<blocks, THREADS>>>(d_a, d_partial, n);
    CHECK(cudaMemcpy(h.data(), d_partial, h.size() * sizeof(int), cudaMemcpyDeviceToHost));
    store<<<1, 1>>>(d_min, *std::min_element(h.begin(), h.end()));
    CHECK(cudaFree(d_partial));)")
              .passes());
}

TEST_CASE("A copy that the results do not depend on is not the host's work", "[credit]") {
    const std::string look = "std::vector<int> h(n); CHECK(cudaMemcpy(h.data(), d_a, 4 * n, cudaMemcpyDeviceToHost));"
                             "fprintf(stderr, \"%d\\n\", h[0]);";
    const std::string launch = "minByTree<<<blocks, THREADS>>>(d_a, d_min, n);";
    CHECK(reduction("", GENERATE_COPY(look + launch, launch + look)).passes());
}

TEST_CASE("Each fault is charged once, by its weight", "[credit]") {
    using Edits = std::vector<std::pair<std::string, std::string>>;
    const auto [number, edits, mark] = GENERATE(table<std::string, Edits, double>({
        // Looks: a line from every thread, another label, a full stop.
        {"22", {{"    __shared__", "    printf(\"thread %d is at the start\\n\", threadIdx.x);\n    __shared__"}}, 9},
        {"22", {{"smallest: %d", "The minimum is %d"}}, 9},
        {"00", {{"squared is %d.", "squared is %d"}}, 9},
        // A leak and a blemish share one point.
        {"22", {{"CHECK(cudaFree(d_a));", "puts(\"bye\");"}}, 9},
        // The leak follows from freeing the wrong pointer.
        {"22", {{"cudaFree(d_a)", "cudaFree(d_min)"}}, 7},
        {"22", {{"printf(\"smallest: %d\\n\", h_min)", "printf(\"smallest: %d\\n\", h_min + 1)"}}, 7},
        {"22", {{"half > 0", "half >= 0"}}, 7},
        {"22", {{"CHECK(cudaFree(d_a));", ""}, {"i < n ? a[i] : INT_MAX", "i < n ? a[i] : 0"}}, 6},
        {"22", {{"if (t == 0)", ""}}, 7},
        // Slips that keep the method from showing in a run.
        {"28", {{"TILE = 16", "TILE = 64"}}, 7},
        {"19", {{"CHECK(cudaMemset(d_count, 0, sizeof(int)))", "*d_count = 0"}}, 7},
        {"19", {{"amounts[i] > 0", "amounts[i] < 0"}}, 7},
        {"09", {{"i < n", "i > n"}}, 7},
        {"18", {{"__shared__ int tile[GROUP]", "extern __shared__ int tile[]"}}, 7},
        {"17", {{"CHECK(cudaEventCreate(&stop));", ""}}, 7},
        // An index alone is no method, and neither is a crash.
        {"09", {{"c[i] = a[i] + b[i];", ""}}, 0},
        {"19",
         {{"atomicAdd(count, 1);", ""}, {"atomicAdd(total, amounts[i]);", ""}, {"threads = 256", "threads = 2048"}},
         0},
        // It meets every budget, by doing next to nothing.
        {"22", {{"half > 0", "half < 0"}}, 1},
    }));
    INFO(edits[0].second);
    CHECK(Edited(number, edits).outOfTen() == mark);
}

TEST_CASE("Kernels that take too many steps are stopped by their steps, and lose the method", "[credit]") {
    const Edited result("24", {{"    int sum = blockScan(value);",
                                "    int sum = 0;\n    for (int k = 0; k <= i && k < n; k++) sum += in[k];"},
                               {"if (blocks > 1)", "if (false)"}});
    CHECK(result.answer.evidence.stop == Stop::none);
    REQUIRE(result.answer.report.hasErrors());
    CHECK(result.answer.report.findings[0].title == "too much work");
    CHECK(result.outOfTen() == 4);
}

TEST_CASE("Output has the expected values if it differs only in its looks", "[credit]") {
    const ExpectedOutput expected("sum: 1.50\n{{any order}}\nrow 1 ok\nrow 2 ok\n{{end}}\ntook {{number}} ms\ndone\n",
                                  1e-3);
    const auto hasValues = [&](const char* text, bool anyWords) { return expected.hasValuesOf(text, anyWords); };
    CHECK(hasValues("n = 7\nSum = 1.5\n\nRow 2: OK\nrow 1 ok\ntook 3ms\nDone!\nbye", false));
    CHECK(hasValues("total 1.5001\nrow 1 ok\nrow 2 ok\ntook 3 ms\ndone", true));
    CHECK(hasValues("a: 4 2 sum: 1.5\nrow 1 ok\nrow 2 ok\ntook 3 ms\ndone", true));
    CHECK(ExpectedOutput("c[0] = 1, c[9] = 19", std::nullopt).hasValuesOf("first 1, last 19", true));
    CHECK_FALSE(hasValues("total 1.5\nrow 1 ok\nrow 2 ok\ntook 3 ms\ndone", false));
    CHECK_FALSE(hasValues("sum: 1.6\nrow 1 ok\nrow 2 ok\ntook 3 ms\ndone", true));
    CHECK_FALSE(hasValues("sum: 1.5\nrow 1 ok\nrow 2 ok\nrow 3 ok\ntook 3 ms\ndone", true));
    CHECK_FALSE(hasValues("done\nsum: 1.5\nrow 1 ok\nrow 2 ok\ntook 3 ms", true));
    CHECK_FALSE(hasValues("sum: 1.5\nrow 1 ok\nrow 2 ok\ntook 3 ms", true));
}
