// A right answer in another style: a grid-stride loop, and one store in place of the memset.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void window(const int *in, int *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        out[i] = (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < n ? in[i + 1] : 0);
    }
}

void neighbourSums(const int *in, int *out, int n) {
    window<<<4, 64>>>(in, out, n);
    CHECK_LAUNCH();
}

int main() {
    const int n = 1024;
    const size_t bytes = n * sizeof(int);
    std::vector<int> h_in(n), h_out(n);
    for (int i = 0; i < n; i++) {
        h_in[i] = i + 1;
    }

    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    neighbourSums(d_in, d_out, n);

    CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    printf("out[0] = %d, out[500] = %d, out[1023] = %d\n", h_out[0], h_out[500], h_out[1023]);
    return 0;
}
