// Whatever a student hands in for exercise 08 gets a verdict and a plain message.
#include <sys/stat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/source_text.h"
#include "cli/patched_answer.h"
#include "grader/check.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr const char* statement = "c[i] = 2 * a[i] + b[i];";
constexpr const char* startOfMain = "int main() {";

std::string solution() {
    return readFile(installation().root / "solutions/08-vector-add/scale_add.cu");
}

Report checkFile(const fs::path& file, std::optional<double> seconds = {}) {
    return checkExercise(installation(), findUnit(installation().root, "08"), file,
                         {.backend = Backend::sim, .seconds = seconds});
}

Report checkText(const std::string& text, std::optional<double> seconds = {}) {
    const Folder folder;
    const fs::path file = folder.write("answer.cu", text);
    Report report = checkFile(file, seconds);
    CHECK(readFile(file) == text);
    return report;
}

void expectFailure(const Report& report, const std::string& kind, const std::string& words) {
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::fail);
    CHECK(firstError(report) == kind);
    CHECK_THAT(describe(report), ContainsSubstring(words));
}

void expectPass(const Report& report) {
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::pass);
}

/// `text` is in Latin-1.
std::string inUtf16(const std::string& text, bool isBigEndian) {
    std::string bytes;
    for (const char c : text) bytes += isBigEndian ? std::string{0, c} : std::string{c, 0};
    return bytes;
}

std::string withMainStarting(const std::string& code) {
    return "#include <unistd.h>\n" + edited(solution(), startOfMain, startOfMain + code);
}

} // namespace

TEST_CASE("A file that is missing, empty, binary, huge or no file fails") {
    const Folder folder;
    expectFailure(checkFile(folder / "absent.cu"), "compile-error", "does not exist");
    expectFailure(checkFile(folder.path()), "compile-error", "not an ordinary file");
    REQUIRE(mkfifo((folder / "pipe.cu").c_str(), 0600) == 0);
    expectFailure(checkFile(folder / "pipe.cu"), "compile-error", "not an ordinary file");
    expectFailure(checkText(""), "compile-error", "is empty");
    expectFailure(checkText("\xEF\xBB\xBF \r\n"), "compile-error", "is empty");
    expectFailure(checkText(std::string("\177ELF\0\0", 6)), "compile-error", "binary");
    expectFailure(checkText("\xFF\xFE"), "compile-error", "is empty");
    expectFailure(checkText(solution() + std::string(2 * mebibyte, '\n')), "limit", "larger than");
}

TEST_CASE("A file with no main fails") {
    expectFailure(checkText("// Later.\n"), "compile-error", "int main()");
}

TEST_CASE("A changed signature shows the one expected") {
    const auto [from, to] = GENERATE(table<const char*, const char*>({
        {"int *c, int n", "int *c, float n"},
        {"__global__ void scaleAdd(const int *a, const int *b, int *c, int n",
         "extern \"C\" __global__ void scaleAdd(const int *a, const int *b, int *c, int n, int spare = 0"},
        {"scaleAdd", "scale_add"},
    }));
    const Report report = checkText(edited(solution(), from, to));
    expectFailure(report, "requirement", "scaleAdd");
    CHECK_THAT(report.findings.at(0).message,
               ContainsSubstring("__global__ void scaleAdd(const int *a, const int *b, int *c, int n)"));
}

TEST_CASE("An extern \"C\" kernel passes") {
    expectPass(checkText(edited(solution(), "__global__", "extern \"C\" __global__")));
}

TEST_CASE("A template kernel in a namespace passes") {
    const std::string wrapped = edited(solution(), "__global__ void scaleAdd(const int *a",
                                       "namespace {\ntemplate <class T> __global__ void scaleAdd(const T *a");
    expectPass(checkText(edited(wrapped, startOfMain, "}\nint main() {")));
}

TEST_CASE("CRLF, a byte order mark and non-ASCII comments change nothing") {
    const auto asFromWindows = [](const std::string& text) { return "\xEF\xBB\xBF" + replaceAll(text, "\n", "\r\n"); };
    expectPass(checkText(asFromWindows(solution() + "// größe 向量, and Latin-1: gr\xF6\xDF\n")));

    const std::string unguarded = edited(solution(), "i < n", "true");
    CHECK(checkText(asFromWindows(unguarded)).findings.at(0).locations ==
          checkText(unguarded).findings.at(0).locations);
    CHECK(checkText(asFromWindows(readFile(installation().root / "exercises/08-vector-add/.skeleton/scale_add.cu")))
              .isUntouched);
}

TEST_CASE("A source is the same text however it was saved", "[encodings]") {
    const std::string clean = "// größe\nint x;\n";
    const std::string latin = "// gr\xF6\xDF"
                              "e\r\nint x;\r\n";
    for (const std::string& bytes : {clean, "\xEF\xBB\xBF" + clean, replaceAll(clean, "\n", "\r"), latin,
                                     replaceAll(clean, "\n", "\r\r\n"), inUtf16(latin, false), inUtf16(latin, true),
                                     "\xFF\xFE" + inUtf16(latin, false), "\xFE\xFF" + inUtf16(latin, true)}) {
        CHECK(sourceText(bytes) == clean);
    }
    CHECK(sourceText("\x93quoted\x94") == "“quoted”");

    const Exercise exercise = loadExercise(installation().root / "exercises/08-vector-add");
    const std::string skeleton = readFile(exercise.skeleton);
    CHECK(isUntouched(exercise, inUtf16(replaceAll(skeleton, "\n", " \r") + "\r", false)));
    CHECK_FALSE(isUntouched(exercise, inUtf16(skeleton + "// Mine.", false)));
}

TEST_CASE("An answer and what it includes may be UTF-16", "[encodings]") {
    const Folder folder;
    const std::string text = "#include \"parts/kernel.cu\"\n" + edited(solution(), "= 2 * a[i]", "= twice(a[i])");
    const fs::path answer = folder.write("08/answer.cu", "\xFF\xFE" + inUtf16(text, false));
    folder.write("08/parts/kernel.cu", "#include \"../../two.h\"\n__device__ int twice(int x) { return two * x; }\n");
    folder.write("two.h", inUtf16("constexpr int two = 2;\r\n", true));
    expectPass(checkFile(answer));
}

TEST_CASE("An include that is not there is named", "[encodings]") {
    const Report report = checkText("#include \"kernel.cu\"\n" + solution());
    expectFailure(report, "compile-error", "handed in");
    CHECK(report.findings.at(0).message.starts_with("kernel.cu: No such file"));
}

TEST_CASE("An endless kernel is a hang") {
    expectFailure(checkText(edited(solution(), statement, "while (n > 0) c[i] = 1;")), "hang", "while (n > 0)");
}

TEST_CASE("An endless loop on the host is a hang, even if it ignores the alarm") {
    expectFailure(checkText(withMainStarting("\nfor (volatile int i = 0;;) i = 1;\n"), 2), "hang", "volatile int i");
    expectFailure(
        checkText("#include <csignal>\n" + withMainStarting("cudaFree(0); signal(SIGALRM, SIG_IGN); for (;;) pause();"),
                  1),
        "hang", "TIMEOUT=");
}

TEST_CASE("Endless output is a limit") {
    expectFailure(checkText(withMainStarting("for (;;) puts(\"errors: 0\");")), "limit", "printed more than");
}

TEST_CASE("A crash or a failing exit status fails") {
    expectFailure(checkText(withMainStarting("*(volatile int *)0 = 1;")), "crash", "answer.cu");
    expectFailure(checkText(edited(solution(), "return 0;", "return 3;")), "crash", "status 3");
}

TEST_CASE("A wait on standard input ends at once") {
    expectFailure(checkText(withMainStarting("if (getchar() == EOF) return 0;")), "wrong-output", "printed nothing");
}

TEST_CASE("Terminal escapes in output are shown, not obeyed") {
    const Report report = checkText(withMainStarting(R"(puts("\033[2J\377");)"));
    expectFailure(report, "wrong-output", R"(printed   \x1b[2J\xff)");
}

TEST_CASE("A kernel that damages its input fails") {
    expectFailure(checkText(edited(solution(), statement, std::string(statement) + "const_cast<int *>(a)[i] = 1000;")),
                  "wrong-result", "a is an input");
}

TEST_CASE("The same seed gives the same inputs, and another seed others") {
    const fs::path answer = sourceFileOf(
        installation(), installation().root / "solutions/08-vector-add/wrong/fits_only_the_given_inputs.patch");
    const auto pictureWith = [&](unsigned seed) {
        const Settings settings{.backend = Backend::sim, .seed = seed};
        return checkExercise(installation(), findUnit(installation().root, "08"), answer, settings)
            .findings.at(0)
            .excerpt;
    };
    const std::vector<std::string> first = pictureWith(1);
    CHECK(pictureWith(1) == first);
    CHECK(pictureWith(2) != first);
}
