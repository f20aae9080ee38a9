// Lesson 15: give device memory back on every way out of a function.
#include <cstdio>
#include <vector>

#include "check.h"

// Like CHECK, but it hands the error to the caller, and the program goes on.
#define TRY(call)                               \
    do {                                        \
        const cudaError_t tried = (call);       \
        if (tried != cudaSuccess) return tried; \
    } while (false)

constexpr int CLIPS = 4;
constexpr size_t SAMPLES = 1000;

// Slows a sound down, by repeating each sample.
__global__ void stretch(const float *in, float *out, size_t count, size_t factor) {
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) {
        out[i] = in[i / factor];
    }
}

// Borrows the two arrays, and uses them again for every clip.
cudaError_t stretchClips(float *d_in, float *d_out, size_t factor) {
    const size_t count = SAMPLES * factor;
    printf("last samples:");
    for (int clip = 1; clip <= CLIPS; clip++) {
        const std::vector<float> h_in(SAMPLES, 10.0f * clip);
        TRY(cudaMemcpy(d_in, h_in.data(), SAMPLES * sizeof(float), cudaMemcpyHostToDevice));
        stretch<<<(count + 255) / 256, 256>>>(d_in, d_out, count, factor);
        TRY(cudaGetLastError());
        float last;
        TRY(cudaMemcpy(&last, d_out + count - 1, sizeof(float), cudaMemcpyDeviceToHost));
        printf(" %.0f", last);
    }
    printf("\n");
    return cudaSuccess;
}

#if defined(FREE_AT_THE_END)
// Wrong on purpose.
cudaError_t runJob(size_t factor) {
    float *d_in, *d_out;
    TRY(cudaMalloc(&d_in, SAMPLES * sizeof(float)));
    TRY(cudaMalloc(&d_out, SAMPLES * factor * sizeof(float)));
    TRY(stretchClips(d_in, d_out, factor));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_in));
    return cudaSuccess;
}
#elif defined(WITH_GOTO)
cudaError_t runJob(size_t factor) {
    float *d_in = nullptr, *d_out = nullptr;
    cudaError_t status = cudaMalloc(&d_in, SAMPLES * sizeof(float));
    if (status != cudaSuccess) {
        goto cleanup;
    }
    status = cudaMalloc(&d_out, SAMPLES * factor * sizeof(float));
    if (status != cudaSuccess) {
        goto cleanup;
    }
    status = stretchClips(d_in, d_out, factor);
cleanup:
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_in));
    return status;
}
#else
struct DeviceArray {
    float *data = nullptr;

    DeviceArray() = default;
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray() { CHECK(cudaFree(data)); }
};

cudaError_t runJob(size_t factor) {
    DeviceArray in, out;
    TRY(cudaMalloc(&in.data, SAMPLES * sizeof(float)));
    TRY(cudaMalloc(&out.data, SAMPLES * factor * sizeof(float)));
    TRY(stretchClips(in.data, out.data, factor));
#ifdef RESET_TOO_SOON
    TRY(cudaDeviceReset()); // Wrong on purpose.
#endif
    return cudaSuccess;
}
#endif

int main() {
    CHECK(cudaSetDevice(0));
    for (size_t factor : {2, 1000000000, 3}) {
        printf("factor %zu: ", factor);
        if (runJob(factor) != cudaSuccess) {
            // Reading the last error clears it, so that the next job is not blamed for it.
            printf("%s\n", cudaGetErrorName(cudaGetLastError()));
        }
    }
    return 0;
}
