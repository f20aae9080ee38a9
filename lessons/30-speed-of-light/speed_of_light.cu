// Lesson 30: double an array, 4 and then 16 bytes at a time, and compare both with a plain copy.
#include <cstdio>
#include <vector>

#include "check.h"
#include "milliseconds.h"

// On a GPU, try: make run-30 NVCCFLAGS="-DELEMENTS=268435456 -DTIMED"
#ifndef ELEMENTS
#define ELEMENTS 100003
#endif

// The arrays start this many floats into their allocations.
#ifndef OFFSET
#define OFFSET 0
#endif

__global__ void twiceByOne(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = 2 * in[i];
    }
}

// Both pointers must be multiples of 16.
__global__ void twiceByFour(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        float4 v = reinterpret_cast<const float4 *>(in)[i];
        reinterpret_cast<float4 *>(out)[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
    }
    if (i < n % 4) {
        int last = n - 1 - i;
        out[last] = 2 * in[last];
    }
}

int main() {
    const int n = ELEMENTS;
    const size_t bytes = n * sizeof(float);
    std::vector<float> h_in(n), h_out(n);
    for (int i = 0; i < n; i++) h_in[i] = i % 1009 + 1;

    float *d_inMemory, *d_outMemory;
    CHECK(cudaMalloc(&d_inMemory, bytes + OFFSET * sizeof(float)));
    CHECK(cudaMalloc(&d_outMemory, bytes + OFFSET * sizeof(float)));
    float *d_in = d_inMemory + OFFSET, *d_out = d_outMemory + OFFSET;
    CHECK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

    int allErrors = 0;
    const auto test = [&](const char *name, float factor, auto work) {
        CHECK(cudaMemset(d_out, 0, bytes));
        work();
        CHECK(cudaMemcpy(h_out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
        int errors = 0;
        for (int i = 0; i < n; i++) errors += h_out[i] != factor * h_in[i];
        allErrors += errors;
        printf("%-11s  errors: %d\n", name, errors);
#ifdef TIMED
        const float ms = milliseconds(work);
        printf("    %.3f ms, %.0f GB/s\n", ms, 2 * bytes / ms / 1e6); // Each byte is read, and one is written.
#endif
    };

    printf("%d elements: %d groups of four, and a tail of %d\n", n, n / 4, n % 4);
    test("cudaMemcpy", 1, [&] { CHECK(cudaMemcpy(d_out, d_in, bytes, cudaMemcpyDeviceToDevice)); });
    test("twiceByOne", 2, [&] {
        twiceByOne<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
        CHECK_LAUNCH();
    });
    test("twiceByFour", 2, [&] {
        twiceByFour<<<(n + 1023) / 1024, 256>>>(d_in, d_out, n);
        CHECK_LAUNCH();
    });

    CHECK(cudaFree(d_inMemory));
    CHECK(cudaFree(d_outMemory));
    return allErrors == 0 ? 0 : 1;
}
