// Fails with uninitialized-read: in a short group, nothing wrote the end of the tile.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int GROUP = 128;

// Each block takes one group, with GROUP threads. The last group may be short.
// ranks[i] is the number of scores in i's group that are higher than scores[i].
__global__ void rankScores(const int *scores, int *ranks, int n) {
    __shared__ int tile[GROUP];
    int t = threadIdx.x;
    int start = blockIdx.x * GROUP;
    int size = min(GROUP, n - start);

    if (t < size) {
        tile[t] = scores[start + t];
    }
    __syncthreads();

    if (t < size) {
        int higher = 0;
        for (int k = 0; k < GROUP; k++) {
            if (tile[k] > tile[t]) {
                higher++;
            }
        }
        ranks[start + t] = higher;
    }
}

int main() {
    const int n = 300;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_scores(n), h_ranks(n);
    for (int i = 0; i < n; i++) {
        h_scores[i] = i * 37 % 101;
    }

    int *d_scores, *d_ranks;
    CHECK(cudaMalloc(&d_scores, bytes));
    CHECK(cudaMalloc(&d_ranks, bytes));
    CHECK(cudaMemcpy(d_scores, h_scores.data(), bytes, cudaMemcpyHostToDevice));

    rankScores<<<(n + GROUP - 1) / GROUP, GROUP>>>(d_scores, d_ranks, n);
    CHECK_LAUNCH();

    CHECK(cudaMemcpy(h_ranks.data(), d_ranks, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_scores));
    CHECK(cudaFree(d_ranks));

    printf("ranks[1] = %d, ranks[128] = %d, ranks[299] = %d\n", h_ranks[1], h_ranks[128], h_ranks[299]);
    return 0;
}

// Earns 7 of 10.
