// The small parsers: words, signatures, flags and expected output.
#include <catch2/catch_test_macros.hpp>

#include "base/shell_words.h"
#include "base/unicode.h"
#include "grader/course/course.h"
#include "grader/diagnostics.h"
#include "grader/nvcc_flags.h"
#include "grader/terminal.h"

using namespace warpwise;
using Words = std::vector<std::string>;

namespace {

bool accepts(std::string_view expected, std::string_view output, std::optional<double> tolerance = {}) {
    return !ExpectedOutput(expected, tolerance).compare(output);
}

} // namespace

TEST_CASE("Words are split as by a shell, and nothing is expanded") {
    CHECK(shellWords(R"( a "b c" 'd"$e' f\ g "" $(h) )") == Words{"a", "b c", "d\"$e", "f g", "", "$(h)"});
    CHECK_THROWS(shellWords("'open"));
}

TEST_CASE("Only printable UTF-8 reaches a terminal, where it is measured in columns") {
    CHECK(printable("é 行列 😀") == "é 行列 😀");
    // A C1 control, a line separator, an isolate's end, an overlong slash, a surrogate, past U+10FFFF, and cut short.
    for (const char* text : {"\x1b", "\x7f", "\xc2\x9b", "\xe2\x80\xa8", "\xe2\x81\xa9", "\xc0\xaf", "\xed\xa0\x80",
                             "\xf4\x90\x80\x80", "\xe8\xa1"}) {
        CHECK(printable(text).size() == 4 * std::string_view(text).size());
    }
    CHECK(displayWidth("e\u0301行列") == 5);
}

TEST_CASE("A signature and a symbol agree whatever their qualifiers and aliases") {
    const Signature signature = parseSignature("__global__ void k(const int *__restrict__ a, int* c, size_t n)");
    const Symbol symbol = parseSymbol("_ZN1q1kEPKiPim");
    CHECK(signature.isKernel);
    CHECK(symbol.name == signature.name);
    CHECK(*symbol.parameters == std::vector<Type>{{"int", 1}, {"int", 1}, {"unsigned long", 0}});
    CHECK(signature.parameters[2].type == symbol.parameters->at(2));
    CHECK(parseSymbol("_Z2ktILi3EEvPf").name == "kt");
    CHECK_FALSE(parseSymbol("plain").parameters);
}

TEST_CASE("A signature that trials could not call is refused") {
    for (const char* text : {"void f", "void f(int)", "void f(dim3 grid)", "float *f(int n)", "void f(int **p)"}) {
        CAPTURE(text);
        CHECK_THROWS_AS(parseSignature(text), std::invalid_argument);
    }
}

TEST_CASE("Flags for a GPU are sorted for the simulator") {
    const SimulatorFlags flags =
        sortForSimulator(shellWords("-O2 -arch sm_86 -DX=1 -rdc=true -lineinfo -lcublas -lm -Xcompiler -fopenmp"));
    CHECK(flags.compile == Words{"-O2", "-DX=1", "-rdc=true", "-Xcompiler", "-fopenmp"});
    CHECK(flags.link == Words{"-lm", "-fopenmp"});
}

TEST_CASE("Only NVIDIA's own functions get stubs") {
    for (const char* name : {"cudaCreateTextureObject", "cuCtxCreate_v2", "cublasSgemm_v2"})
        CHECK(isVendorFunction(name));
    for (const char* name : {"cube", "main", "cuda", "cudaAdd(int)"}) CHECK_FALSE(isVendorFunction(name));
}

TEST_CASE("Output must match, but for white space at the ends of lines") {
    CHECK(accepts("a\nb\n", "a \r\nb"));
    CHECK(accepts("a\r\n", "a\n\n"));
    CHECK_FALSE(accepts("a\nb\n", "b\na\n"));
    CHECK_FALSE(accepts("a b\n", "a  b\n"));
    CHECK_FALSE(accepts("a\n", ""));
    CHECK(ExpectedOutput("a\n", {}).compare("a\nmore\n")->lineNumber == 2);
}

TEST_CASE("Floats match within the tolerance, integers exactly, and NaN never") {
    CHECK(accepts("x = 192.0, n = 3.", "x = 192, n = 3.", 1e-5));
    CHECK(accepts("x = -1000.0", "x = -1.000001e+03", 1e-5));
    CHECK_FALSE(accepts("x = 1.5", "x = 1.501", 1e-5));
    CHECK_FALSE(accepts("x = 1.5", "x = 1.50"));
    CHECK_FALSE(accepts("n = 1000000", "n = 1000001", 1e-5));
    for (const char* output : {"x = nan", "x = -nan", "x = inf"}) {
        CHECK_FALSE(accepts("x = 1.5", output, 0.5));
        CHECK_FALSE(accepts("x = {{number}}", output));
    }
}

TEST_CASE("Marked fields may vary") {
    CHECK(accepts("{{text}}: {{number}} ms ({{good|bad}})", "GPU 0: H100: 0.25 ms (bad)"));
    CHECK_FALSE(accepts("{{good|bad}}", "ugly"));
    CHECK_THROWS_AS(ExpectedOutput("{{nmuber}}", {}), std::invalid_argument);
    CHECK_THROWS_AS(ExpectedOutput("{{any order}}\na", {}), std::invalid_argument);
}

TEST_CASE("Lines in any order must each be there once, within their group") {
    const char* expected = "start\n{{any order}}\n{{text}}\na\nb\n{{end}}\nend\n";
    CHECK(accepts(expected, "start\na\nb\nc\nend\n"));
    CHECK_FALSE(accepts(expected, "start\na\na\na\nend\n"));
    CHECK_FALSE(accepts(expected, "a\nstart\nb\nc\nend\n"));
    CHECK(ExpectedOutput(expected, {}).compare("start\nc\na\n")->wanted == "b");
}

TEST_CASE("A TODO may run over several lines") {
    const std::vector<Todo> todos = todosIn("int x;\r\n  // TODO: One,\r\n  // two.\r\n\r\n// Other.\r\n");
    REQUIRE(todos.size() == 1);
    CHECK(todos[0].line == 2);
    CHECK(todos[0].text == "One, two.");
}
