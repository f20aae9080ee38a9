// The launches behind the lesson's index explorer.
#include <cstdio>
#include <vector>

#include "check.h"

// The lesson's own program, with and without its mistake.
namespace right {
#include "../any_size.cu"
}
#define NO_GUARD
namespace wrong {
#include "../any_size.cu"
}

enum Variant { roundedUp, roundedDown, noGuard };

void launch(Variant variant, int n, int threads) {
    const size_t bytes = n * sizeof(float);
    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemset(d_a, 0, bytes));
    CHECK(cudaMemset(d_b, 0, bytes));
    const int blocks = variant == roundedDown ? n / threads : (n + threads - 1) / threads;
    const auto kernel = variant == noGuard ? wrong::add : right::add;
    kernel<<<blocks, threads>>>(d_a, d_b, d_c, n);
    CHECK_LAUNCH();
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
}

int main() {
    for (Variant variant : {roundedUp, roundedDown, noGuard}) {
        for (int n = 8; n <= 17; n++) {
            for (int threads : {3, 4, 8}) {
                launch(variant, n, threads);
            }
        }
    }
    return 0;
}
