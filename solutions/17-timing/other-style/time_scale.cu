// A right answer in another style: each launch is timed by itself, and the sum is kept in seconds.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void scale(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = 2.0f * in[i];
    }
}

void launchScale(const float *d_in, float *d_out, int n) {
    scale<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
    CHECK_LAUNCH();
}

void timeScale(const float *x, float *y, int count, int runs, float *ms, float *rate) {
    launchScale(x, y, count);
    CHECK(cudaDeviceSynchronize());
    cudaEvent_t marks[2];
    for (cudaEvent_t &mark : marks) {
        CHECK(cudaEventCreate(&mark));
    }
    double seconds = 0;
    for (int run = 0; run < runs; run++) {
        CHECK(cudaEventRecord(marks[0], 0));
        launchScale(x, y, count);
        CHECK(cudaEventRecord(marks[1], 0));
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaEventElapsedTime(ms, marks[0], marks[1]));
        seconds += *ms / 1000.0;
    }
    for (cudaEvent_t mark : marks) {
        CHECK(cudaEventDestroy(mark));
    }
    *ms = 1000 * seconds / runs;
    *rate = 8e-9 * count * runs / seconds;
}

int main() {
    const int n = 1 << 16;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_in(n, 1.5f), h_out(n);
    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    float ms = 0, bandwidth = 0;
    timeScale(d_in, d_out, n, 5, &ms, &bandwidth);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    printf("last element: %.1f\n", h_out[n - 1]);
    printf("%.4f ms, %.1f GB/s\n", ms, bandwidth);
    return 0;
}
