// Fails with requirement: nothing leaks, but every frame has its own allocation.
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

struct DeviceArray {
    int *data = nullptr;

    DeviceArray() = default;
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray() { CHECK(cudaFree(data)); }
};

// Brightens frames of n pixels in host memory, up to the first one that starts with END_MARK.
// Returns how many it brightened.
int brightenFrames(int *h_video, int frames, int n) {
    const size_t bytes = n * sizeof(int);
    for (int f = 0; f < frames; f++) {
        DeviceArray frame;
        CHECK(cudaMalloc(&frame.data, bytes));
        int *h_frame = h_video + f * n;
        if (h_frame[0] == END_MARK) {
            return f;
        }
        CHECK(cudaMemcpy(frame.data, h_frame, bytes, cudaMemcpyHostToDevice));
        brighten<<<(n + 255) / 256, 256>>>(frame.data, n);
        CHECK_LAUNCH();
        CHECK(cudaMemcpy(h_frame, frame.data, bytes, cudaMemcpyDeviceToHost));
    }
    return frames;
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

// Earns 7 of 10.
