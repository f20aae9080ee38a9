#include <trial/trial.h>

using namespace trial;

TEST_CASE("any size") {
    const int n = GENERATE(8, 1, 128, randomInt(500, 2000));
    const unsigned blocks = (n + 127) / 128;
    const auto in = input<int>(n, -100, 100);
    const auto out = output<int>(n);

    launch("keepPositive", {blocks, 128}, in, out, n);

    expect(out, [&](int i) { return in[i] < 0 ? 0 : in[i]; });
}
