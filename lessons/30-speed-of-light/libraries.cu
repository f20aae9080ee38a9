// Doubles an array with Thrust and sums it with CUB, and times both.
// It needs a GPU with 2 GiB free: nvcc -O2 -arch=native -Icommon lessons/30-speed-of-light/libraries.cu
#include <cstdio>

#include <thrust/device_vector.h>
#include <thrust/transform.h>
#include <cub/device/device_reduce.cuh>

#include "check.h"
#include "milliseconds.h"

struct Twice {
    __host__ __device__ float operator()(float x) const { return 2 * x; }
};

int main() {
    const int n = 1 << 28;
    // Thrust frees its vectors itself, and reports errors by throwing.
    thrust::device_vector<float> in(n, 1.0f), out(n), total(1);
    float ms = milliseconds([&] {
        // Twice is a struct whose operator() returns 2 * x.
        thrust::transform(in.begin(), in.end(), out.begin(), Twice());
    });
    printf("thrust::transform       %.3f ms, %.0f GB/s\n", ms, 8.0 * n / ms / 1e6);

    const float *d_values = thrust::raw_pointer_cast(out.data());
    float *d_total = thrust::raw_pointer_cast(total.data());
    // Given a null pointer, CUB only says how much scratch memory it needs.
    void *d_scratch = nullptr;
    size_t scratchBytes = 0;
    CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_values, d_total, n));
    CHECK(cudaMalloc(&d_scratch, scratchBytes));
    ms = milliseconds([&] {
        // With its scratch memory, it does the work.
        CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_values, d_total, n));
    });
    printf("cub::DeviceReduce::Sum  %.3f ms, %.0f GB/s\n", ms, 4.0 * n / ms / 1e6);
    CHECK(cudaFree(d_scratch));

    const float sum = total[0];
    printf("sum: %.0f, expected %.0f\n", sum, 2.0 * n);
    return sum == 2.0f * n ? 0 : 1;
}
