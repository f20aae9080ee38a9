// The launches behind the lesson's index explorer.
#include <cstdio>

#include "check.h"

// The lesson's own program, with and without its mistake.
namespace right {
#include "../global_index.cu"
}
#define FORGET_BLOCK_DIM
namespace wrong {
#include "../global_index.cu"
}

int main() {
    for (auto kernel : {right::countOff, wrong::countOff}) {
        for (int blocks = 1; blocks <= 4; blocks++) {
            for (int threads = 1; threads <= 6; threads++) {
                kernel<<<blocks, threads>>>();
                CHECK_LAUNCH();
                CHECK(cudaDeviceSynchronize());
            }
        }
    }
    return 0;
}
