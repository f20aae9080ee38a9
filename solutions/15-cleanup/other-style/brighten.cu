// A right answer in another style: a unique_ptr, and all the frames in one launch.
#include <memory>
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int END_MARK = -1;

__global__ void brighten(int *pixels, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        pixels[i] = min(2 * pixels[i], 255);
    }
}

int brightenFrames(int *video, int frames, int n) {
    int good = 0;
    while (good < frames && video[good * n] != END_MARK) {
        good++;
    }
    if (good == 0) {
        return 0;
    }
    const int count = good * n;
    int *memory = nullptr;
    CHECK(cudaMalloc(&memory, count * sizeof(int)));
    const std::unique_ptr<int, cudaError_t (*)(void *)> owner(memory, cudaFree);
    CHECK(cudaMemcpy(memory, video, count * sizeof(int), cudaMemcpyDefault));
    brighten<<<count / 128 + 1, 128>>>(memory, count);
    CHECK_LAUNCH();
    CHECK(cudaMemcpy(video, memory, count * sizeof(int), cudaMemcpyDefault));
    return good;
}

int main() {
    std::vector<int> h_whole = {10, 20, 100, 200, 1, 2};
    std::vector<int> h_cut = {10, 20, END_MARK, 200, 1, 2};
    for (int *h_video : {h_whole.data(), h_cut.data()}) {
        printf("%d of 3 frames:", brightenFrames(h_video, 3, 2));
        for (int i = 0; i < 6; i++) {
            printf(" %d", h_video[i]);
        }
        printf("\n");
    }
    return 0;
}
