// A right answer in another style: a stream for each stage, with events between them.
#include <algorithm>
#include <cstdio>

#include "check.h"

__global__ void accumulate(const float *from, float *to, int begin, int end) {
    for (int i = begin + blockIdx.x * blockDim.x + threadIdx.x; i < end; i += gridDim.x * blockDim.x) to[i] += from[i];
}

static void handOver(cudaStream_t from, cudaStream_t to) {
    cudaEvent_t done;
    CHECK(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
    CHECK(cudaEventRecord(done, from));
    CHECK(cudaStreamWaitEvent(to, done));
    CHECK(cudaEventDestroy(done));
}

void addInChunks(const float *a, float *b, float *deviceA, float *deviceB, int n) {
    cudaStream_t in, compute, out;
    for (cudaStream_t *stream : {&in, &compute, &out}) CHECK(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    for (long long part = 0; part < 4; ++part) {
        const int begin = n * part / 4, end = n * (part + 1) / 4;
        const size_t size = sizeof(float) * (end - begin);
        if (size == 0) continue;
        CHECK(cudaMemcpyAsync(deviceA + begin, a + begin, size, cudaMemcpyDefault, in));
        CHECK(cudaMemcpyAsync(deviceB + begin, b + begin, size, cudaMemcpyDefault, in));
        handOver(in, compute);
        accumulate<<<8, 128, 0, compute>>>(deviceA, deviceB, begin, end);
        CHECK_LAUNCH();
        handOver(compute, out);
        CHECK(cudaMemcpyAsync(b + begin, deviceB + begin, size, cudaMemcpyDefault, out));
    }
    CHECK(cudaDeviceSynchronize());
    for (cudaStream_t stream : {in, compute, out}) CHECK(cudaStreamDestroy(stream));
}

int main() {
    const int n = 1003;
    const size_t bytes = n * sizeof(float);
    float *h_a, *h_b, *d_a, *d_b;
    CHECK(cudaMallocHost(&h_a, bytes));
    CHECK(cudaMallocHost(&h_b, bytes));
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    for (int i = 0; i < n; i++) {
        h_a[i] = i;
        h_b[i] = 0.5f * i;
    }

    addInChunks(h_a, h_b, d_a, d_b, n);
    printf("b[1] = %.1f, b[500] = %.1f, b[1002] = %.1f\n", h_b[1], h_b[500], h_b[1002]);

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFreeHost(h_a));
    CHECK(cudaFreeHost(h_b));
    return 0;
}
