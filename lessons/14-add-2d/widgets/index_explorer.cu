// The launches behind the lesson's index explorer.
#include <cstdio>
#include <vector>

#include "check.h"

namespace lesson {
#include "../add_2d.cu"
}

void launch(bool roundsUp, int width, int height, int side) {
    const size_t bytes = width * height * sizeof(int);
    int *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemset(d_a, 0, bytes));
    CHECK(cudaMemset(d_b, 0, bytes));
    const int extra = roundsUp ? side - 1 : 0;
    dim3 grid((width + extra) / side, (height + extra) / side);
    lesson::add<<<grid, dim3(side, side)>>>(d_a, d_b, d_c, width, height);
    CHECK_LAUNCH();
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
}

int main() {
    for (bool roundsUp : {true, false}) {
        for (int width : {6, 8, 9, 10}) {
            for (int height : {5, 6, 8}) {
                for (int side : {3, 4, 5}) {
                    launch(roundsUp, width, height, side);
                }
            }
        }
    }
    return 0;
}
