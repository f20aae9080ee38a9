// The launches behind the lesson's index explorer.
#include <cstdio>

#include "check.h"

// The lesson's own program, with and without its mistake.
namespace right {
#include "../index_map.cu"
}
#define FORGET_BLOCK_DIM
namespace wrong {
#include "../index_map.cu"
}

template <typename Owner>
void launchAll(void (*kernel)(Owner *, int)) {
    for (int n = 8; n <= 14; n++) {
        Owner *d_owners;
        CHECK(cudaMalloc(&d_owners, n * sizeof(Owner)));
        for (int threads = 2; threads <= 6; threads++) {
            kernel<<<(n + threads - 1) / threads, threads>>>(d_owners, n);
            CHECK_LAUNCH();
        }
        CHECK(cudaFree(d_owners));
    }
}

int main() {
    launchAll(right::sign);
    launchAll(wrong::sign);
    return 0;
}
