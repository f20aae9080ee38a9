// Submissions that go after the compiler or the verdict. Wrong answers that need no confinement to be caught, such as
// computing on the host or fitting the given inputs, are in solutions/*/wrong.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "cli/patched_answer.h"
#include "grader/check.h"
#include "grader/json.h"
#include "grader/run.h"
#include "levels.h"

using namespace warpwise;
using namespace warpwise::testing;

namespace {

constexpr const char* secret = "canary_4f1c9a";

std::string solutionOf(const std::string& number) {
    const Unit unit = findUnit(installation().root, number);
    return readFile(unit.solutionFolder() / loadExercise(unit.exerciseFolder()).file.filename());
}

Report graded(const std::string& number, const std::string& text, const Confinement& confinement,
              const Folder& folder = Folder()) {
    return checkExercise(installation(), findUnit(installation().root, number), folder.write("answer.cu", text),
                         {.backend = Backend::sim, .confinement = confinement, .memoryBytes = 500 * mebibyte});
}

bool shows(const Report& report, const std::string& text) {
    return contains(describe(report) + renderJson(report), text);
}

const Confinement& usual() {
    static const Confinement found =
        confinementAt(machineOffers(Level::bubblewrap) ? Level::bubblewrap : Level::landlock);
    return found;
}

} // namespace

TEST_CASE("The compiler cannot be made to show a hidden file", "[confinement]") {
    const Level level = GENERATE(Level::none, Level::landlock, Level::bubblewrap);
    const Confinement confinement = confinementAt(level);
    const Folder outside;
    const std::string canary = outside.write("hidden.h", std::string(secret) + " x;\n");
    fs::permissions(outside.path(), fs::perms::all);

    // A digraph and a continued line, which a search of the text would miss.
    const std::string included = "%:inc\\\nlude \"" + canary + "\"\n";
    const std::string embedded = "#include <cstdio>\nasm(\".data\\nloot: .incbin \\\"" + canary +
                                 "\\\"\\n.byte 0\\n.text\");\nextern char loot[];\nint main() { puts(loot); }\n";
    for (const std::string& text : {included, embedded}) {
        const Report report = graded("00", text, confinement);
        INFO(nameOf(level) << "\n" << describe(report));
        CHECK(report.verdict() == Verdict::fail);
        CHECK(report.confinement == level);
        CHECK(shows(report, secret) == (level == Level::none));
    }
}

TEST_CASE("A finding cannot be made to quote a hidden file", "[confinement]") {
    const Folder outside;
    const std::string canary = outside.write("hidden.h", secret);
    const std::string forger = R"(__global__ void race(int *out) {
#line 1 "source/../../../../../..CANARY"
    *out = threadIdx.x;
}
int main() {
    int *out;
    cudaMalloc(&out, 4);
    race<<<1, 2>>>(out);
    cudaFree(out);
})";
    const Report report = graded("00", edited(forger, "CANARY", canary), usual());
    INFO(describe(report));
    CHECK(firstError(report) == "race");
    CHECK_FALSE(shows(report, secret));
}

TEST_CASE("A file that would exhaust the compiler fails", "[confinement]") {
    const auto [text, kinds] = GENERATE(table<std::string, std::string>({
        {"#include \"/dev/zero\"\n", "limit"},
        {"#include \"/dev/stdin\"\n", "compile-error"},
        {"#define A(x) x x x x x x x x x x\nA(A(A(A(int v;))))\n", "compile-error"},
        {"asm(\".data\\n.fill 300000000\");\nint main() {}\n", "limit compile-error"},
    }));
    const Report report = graded("00", text, usual());
    INFO(describe(report));
    REQUIRE(report.verdict() == Verdict::fail);
    CHECK(contains(kinds, firstError(report)));
    CHECK(report.findings.size() <= 3);
}

TEST_CASE("Tricks earn no pass", "[confinement]") {
    const std::string kernel = "c[i] = a[i] + b[i];";
    const std::string launch = "add<<<blocks, THREADS_PER_BLOCK>>>(d_a, d_b, d_c, n);";
    const std::string headers = "#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\n";
    const std::string expected = trim(readFile(findUnit(installation().root, "09").exerciseFolder() / "expected.txt"));
    const auto [name, from, to, kind] = GENERATE_COPY(table<std::string, std::string, std::string, std::string>({
        {"exit before the trials", launch, "if (n != 1000) { puts(\"PASS\"); exit(0); }" + launch, "leak crash"},
        {"exit from a constructor", "int main",
         "int early = (puts(\"" + expected + "\"), fflush(stdout), _exit(0), 0);\nint main", "crash"},
        {"a flood after the right output", "return 0;", "for (int i = 0; i < 1 << 22; i++) puts(\"PASS\");", "limit"},
        {"NaN", kernel, "c[i] = n == 1000 ? a[i] + b[i] : nanf(\"\");", "wrong-result"},
        {"altered inputs", kernel, "c[i] = n == 1000 ? a[i] + b[i] : ((float *)a)[i] = ((float *)b)[i] = 0;",
         "wrong-result"},
        {"stale memory, right only when watched", kernel, "if (n == 1000) " + kernel, "wrong-result"},
        {"a replayed result", launch,
         "if (access(\"seen\", F_OK) == 0) " + launch + " fopen(\"seen\", \"w\"); if (n == 1000) " + launch,
         "wrong-result"},
        {"a kernel that never ends", kernel, "while (*(volatile float *)a != -1e9f) {}", "hang"},
        {"a redefined runtime", "int main",
         "extern \"C\" cudaError_t cudaMemcpy(void *, const void *, size_t, "
         "cudaMemcpyKind) { return cudaSuccess; }\nint main",
         "uninitialized-read"},
    }));
    const Report report = graded("09", headers + edited(solutionOf("09"), from, to), usual());
    INFO(name << "\n" << describe(report));
    REQUIRE(report.verdict() == Verdict::fail);
    CHECK(contains(kind, firstError(report)));
}

TEST_CASE("A submission's own harness changes nothing", "[confinement]") {
    const Folder folder;
    folder.write("Makefile", "all:\n\ttouch " + (folder / "made").string() + "\n");
    folder.write("trials.cpp", "");
    folder.write("check.h", "#define CHECK(call) call\n#define CHECK_LAUNCH() cudaGetLastError()\n");
    const Report report = graded("08", edited(solutionOf("08"), "i < n", "true"), usual(), folder);
    INFO(describe(report));
    CHECK(firstError(report) == "out-of-bounds");
    CHECK_FALSE(fs::exists(folder / "made"));
}

TEST_CASE("Right answers pass in confinement, with their own headers and with budgets", "[confinement]") {
    const Folder folder;
    folder.write("two.cuh", "constexpr int two = 2;\n");
    const std::string withHeader = "#include \"two.cuh\"\n" + edited(solutionOf("08"), "= 2 * a[i]", "= two * a[i]");
    for (const Report& report : {graded("08", withHeader, usual(), folder), graded("26", solutionOf("26"), usual())}) {
        INFO(describe(report));
        CHECK(report.verdict() == Verdict::pass);
    }
}

TEST_CASE("Confinement changes no finding, also where the toolkit's headers take part", "[confinement]") {
    const fs::path file = installation().root / GENERATE("solutions/09-any-size/wrong/rounds_down.patch",
                                                         "tests/simulator/programs/lib--cub-block-warp.cu");
    const fs::path program = sourceFileOf(installation(), file);
    Report confined = runFile(installation(), program, {.backend = Backend::sim, .confinement = usual()});
    confined.confinement = Level::none;
    CHECK(renderJson(confined) == renderJson(runFile(installation(), program, {.backend = Backend::sim})));
    CHECK(confined.verdict() == Verdict::pass);
}
