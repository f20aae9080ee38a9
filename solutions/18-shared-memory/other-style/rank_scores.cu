// A right answer in another style: a padded tile, a barrier by way of cooperative groups, an early return.
#include <climits>
#include <cstdio>
#include <vector>

#include <cooperative_groups.h>

#include "check.h"

constexpr int GROUP = 128;

__global__ void rankScores(const int *__restrict__ in, int *__restrict__ out, int count) {
    __shared__ int group[GROUP];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    group[threadIdx.x] = i < count ? in[i] : INT_MIN;
    cooperative_groups::this_thread_block().sync();
    if (i >= count) return;

    out[i] = 0;
    for (int other : group) out[i] += other > in[i];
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
