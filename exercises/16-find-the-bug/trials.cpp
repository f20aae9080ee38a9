#include <trial/trial.h>

using namespace trial;

TEST_CASE("any n") {
    const int n = GENERATE(5, 1, 256, 257, 256 * randomInt(10, 20) + randomInt(1, 255));
    const auto in = input<int>(n);
    const auto out = output<int>(n);

    const Run run = call("neighbourSums", in, out, n);

    expect(out, [&](int i) { return (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < n ? in[i + 1] : 0); });
    if (n == 257) requireResultsFromKernel(run);
}
