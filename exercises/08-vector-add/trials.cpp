#include <trial/trial.h>

using namespace trial;

// One block throughout: a kernel that reads only threadIdx.x is right in this lesson.
static void tryScaleAdd(unsigned threads, int n) {
    const auto a = input<int>(n);
    const auto b = input<int>(n);
    const auto c = output<int>(n);

    const Run run = launch("scaleAdd", {1, threads}, a, b, c, n);

    expect(c, [&](int i) { return 2 * a[i] + b[i]; });
    const long long workers = run.count("storing_threads");
    require(workers >= n,
            "The results are right, but " + std::to_string(workers) + " of the " + std::to_string(threads) +
                " threads wrote all " + std::to_string(n) + " of them.",
            "Every thread runs the whole kernel. Which one element should this thread compute?");
}

TEST_CASE("a thread for each element") {
    const int n = GENERATE(8, 256);
    tryScaleAdd(n, n);
}

TEST_CASE("more threads than elements") {
    const int n = GENERATE(200, 1, 255, randomInt(2, 254));
    tryScaleAdd(256, n);
}

TEST_CASE("the method", "[method]") {
    const int n = 64;
    const Run run = launch("scaleAdd", {1, n}, input<int>(n), input<int>(n), output<int>(n), n);
    require(run.count("storing_threads") >= n / 2 && run.count("global_stores") <= 4 * n,
            "The elements do not each have a thread of their own.");
    require(run.count("global_loads") >= n / 2, "The threads do not read the inputs.");
}
