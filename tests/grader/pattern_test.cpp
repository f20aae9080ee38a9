// How a wrong result is explained.
#include <cmath>
#include <functional>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "trial/pattern.h"
#include "trial/picture.h"

using namespace trial;
using namespace trial::detail;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr float junk = 700000;

float right(int i) {
    return 1.25F + static_cast<float>(i * i);
}

std::shared_ptr<Storage> bufferOf(Role role, Shape shape, const char* name, const std::function<float(int)>& before,
                                  const std::function<float(int)>& after) {
    const auto make = [&](const std::function<float(int)>& valueAt) {
        std::vector<float> values(shape.size());
        for (int i = 0; i < shape.size(); ++i) values[i] = valueAt(i);
        return makeStorage(role, shape, typeOf<float>(), values.data(), values.size());
    };
    auto storage = make(before);
    storage->after = make(after)->before;
    storage->name = name;
    return storage;
}

struct Result {
    Result(Shape shape, const std::function<float(int)>& got)
        : buffer(bufferOf(Role::output, shape, "c", [](int) { return junk; }, got)) {}

    Comparison compared() const {
        std::vector<Number> wanted(buffer->shape.size());
        for (int i = 0; i < buffer->shape.size(); ++i) wanted[i] = right(i);
        return {*buffer, wanted, {}};
    }

    std::shared_ptr<Storage> buffer;
};

std::string observed(Shape shape, const std::function<float(int)>& got) {
    const std::optional<Pattern> pattern = patternOf(Result(shape, got).compared(), shape.hasRows ? Dim(2, 2) : Dim(4));
    return pattern ? pattern->observation : "no pattern";
}

} // namespace

TEST_CASE("Elements that were never written make patterns") {
    CHECK_THAT(observed(10, [](int) { return junk; }), ContainsSubstring("Nothing was written"));
    CHECK_THAT(observed(10, [](int i) { return i < 1 ? right(i) : junk; }), ContainsSubstring("first element"));
    CHECK_THAT(observed(10, [](int i) { return i < 4 ? right(i) : junk; }), ContainsSubstring("first block"));
    CHECK_THAT(observed(10, [](int i) { return i < 8 ? right(i) : junk; }), ContainsSubstring("from element 8 on"));
    CHECK_THAT(observed(10, [](int i) { return i > 0 ? right(i) : junk; }), ContainsSubstring("before element 1"));
    CHECK_THAT(observed(10, [](int i) { return i % 2 == 0 ? junk : right(i); }),
               ContainsSubstring("the others are right"));
    CHECK_THAT(observed({5, 3}, [](int i) { return i % 5 < 4 && i < 10 ? right(i) : junk; }),
               ContainsSubstring("4 of 5 columns and 2 of 3 rows"));
}

TEST_CASE("Values that are misplaced or nearly right make patterns") {
    CHECK_THAT(observed({5, 3}, [](int i) { return right(i % 3 * 5 + i / 3); }), ContainsSubstring("swapped"));
    CHECK_THAT(observed(10, [](int i) { return right(i + 1); }), ContainsSubstring("too early"));
    CHECK_THAT(observed(10, [](int i) { return i == 3 ? NAN : right(i); }), ContainsSubstring("NaN"));
    CHECK_THAT(observed(10, [](int i) { return junk + right(i); }), ContainsSubstring("added to the junk"));
    CHECK_THAT(observed(10, [](int i) { return right(i) * 1.0001F; }), ContainsSubstring("only rounding"));
    CHECK_THAT(observed(10, [](int i) { return std::floor(right(i)); }), ContainsSubstring("fractions"));
    CHECK_THAT(observed(10, [](int i) { return right(i) + 3; }), ContainsSubstring("too large by 3"));
    CHECK_THAT(observed(10, [](int i) { return right(i) * 2; }), ContainsSubstring("2 times"));
    CHECK(observed(10, [](int i) { return static_cast<float>(-i); }) == "no pattern");
}

TEST_CASE("NaN is never close, even to NaN") {
    CHECK_FALSE(isClose(NAN, 1, {1e30, 1e30}));
    CHECK_FALSE(isClose(NAN, NAN, {}));
    CHECK_FALSE(isClose(1, INFINITY, {}));
}

TEST_CASE("The picture shows the inputs, and marks the wrong cells") {
    const Result result(3, [](int i) { return i < 2 ? right(i) : junk; });
    const auto count = [](int i) { return static_cast<float>(i); };
    CHECK(warpwise::join(pictureOf(result.compared(), {bufferOf(Role::input, 3, "a", count, count)}), "\n") ==
          "index          0     1     2\n"
          "a              0     1     2\n"
          "expected c  1.25  2.25  5.25\n"
          "your c      1.25  2.25  junk\n"
          "                        ^^^^");
}
