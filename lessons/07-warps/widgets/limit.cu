// A branch on threadIdx.x < limit, for every fourth limit. It splits one warp at most.
#include "check.h"

constexpr int THREADS = 80;

__device__ const char *sides[THREADS];

__global__ void chooseSide(int limit) {
    bool goLeft = threadIdx.x < limit;
    if (goLeft) {
        sides[threadIdx.x] = "left";
    } else {
        sides[threadIdx.x] = "right";
    }
}

int main() {
    for (int limit = 0; limit <= THREADS; limit += 4) {
        chooseSide<<<1, THREADS>>>(limit);
        CHECK_LAUNCH();
    }
    CHECK(cudaDeviceSynchronize());
    return 0;
}
