#include <algorithm>
#include <cmath>

#include <trial/trial.h>

using namespace trial;

// Scores lie within `spread` of 0, 1000 and -1000, row by row in turn, so no one shift suits all rows.
static Run trySoftmaxRows(int rows, int cols, double spread) {
    const double centres[] = {0, 1000, -1000};
    std::vector<float> scores;
    std::vector<double> wanted;
    for (int row = 0; row < rows; ++row) {
        const auto x = randomValues<float>(cols, centres[row % 3] - spread, centres[row % 3] + spread);
        const double largest = *std::max_element(x.begin(), x.end());
        double sum = 0;
        for (const float score : x) sum += std::exp(score - largest);
        for (const float score : x) wanted.push_back(std::exp(score - largest) / sum);
        scores.insert(scores.end(), x.begin(), x.end());
    }
    const auto out = output<float>({cols, rows});

    const Run run = call("softmaxRows", input({cols, rows}, scores), out, rows, cols);

    expect(out, wanted, {.absolute = 1e-8, .relative = 1e-3});
    return run;
}

TEST_CASE("short rows of scores near 0, 1000 and -1000") {
    trySoftmaxRows(3, 5, 2);
    trySoftmaxRows(1, 1, 2);
    trySoftmaxRows(randomInt(101, 130), 33, 5);
}

TEST_CASE("long rows") {
    trySoftmaxRows(5, randomInt(1025, 1279), 5);
    trySoftmaxRows(3, 8192, 5);
}

TEST_CASE("scores far apart within a row") {
    trySoftmaxRows(4, 700, 500);
}

TEST_CASE("the budget") {
    const int rows = 32, cols = 2048;
    const int sectorsInOnePass = rows * cols / 8;

    const Run run = trySoftmaxRows(rows, cols, 5);

    budget(run, "global_load_sectors", sectorsInOnePass * 11 / 4,
           "Do neighbouring lanes read neighbouring scores? If so, which pass over the row can you do without?");
    budget(run, "global_atomics", rows * cols / 8, "Can the threads of a row combine their values within the block?");
}

TEST_CASE("speed") {
    if (!onGpu()) return;
    const int rows = 4096, cols = 4096;
    reportSpeed(8.0 * rows * cols, "softmaxRows", input<float>({cols, rows}, -5, 5), output<float>({cols, rows}), rows,
                cols);
}

TEST_CASE("the method", "[method]") {
    const int rows = 4, cols = 2048, n = rows * cols;
    const Run run = call("softmaxRows", input<float>({cols, rows}, -5, 5), output<float>({cols, rows}), rows, cols);
    require(run.count("shuffles") + run.count("shared_loads") > 0 && run.count("global_stores") >= cols / 4,
            "The threads of a row do not share it, and combine their values.");
    require(run.count("loaded_bytes") >= 4 * cols && run.count("loaded_bytes") <= 11 * n,
            "It does not find a row's largest score and its sum in one pass.");
}
