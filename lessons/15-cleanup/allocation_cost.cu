// Measures what it costs to allocate inside a loop. Its times mean something only on a GPU:
//     nvcc -O2 -arch=native -Icommon lessons/15-cleanup/allocation_cost.cu && ./a.out
#include <chrono>
#include <cstdio>

#include "check.h"

constexpr int N = 1 << 20;
constexpr int TURNS = 1000;

__global__ void fill(float *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        a[i] = i;
    }
}

double microsecondsPerTurn(int turnsPerAllocation) {
    const auto start = std::chrono::steady_clock::now();
    for (int done = 0; done < TURNS; done += turnsPerAllocation) {
        float *d_a;
        CHECK(cudaMalloc(&d_a, N * sizeof(float)));
        for (int turn = 0; turn < turnsPerAllocation; turn++) {
            fill<<<(N + 255) / 256, 256>>>(d_a, N);
            CHECK_LAUNCH();
            CHECK(cudaDeviceSynchronize());
        }
        CHECK(cudaFree(d_a));
    }
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    return time.count() / TURNS;
}

int main() {
    microsecondsPerTurn(TURNS); // Warms up.
    printf("allocating in every turn: %.1f us a turn\n", microsecondsPerTurn(1));
    printf("allocating once:          %.1f us a turn\n", microsecondsPerTurn(TURNS));
    return 0;
}
