// A launch for each width of access. Each tries strides, lanes that share an element, and idle lanes.
#include "check.h"

template <class T>
__global__ void exchange(const T *in, T *out) {
    __shared__ T stage[512];
    const int t = threadIdx.x;
    const int strides[] = {1, 2, 3, 16};
    for (int stride : strides) {
        stage[t * stride] = in[t * stride];
        __syncthreads();
        // The last two share between lanes 2 apart, and in no pattern.
        const int sources[] = {t, t / 2, t / 4, 0, t & ~2, t * t % 29};
        for (int source : sources) out[t] = stage[source * stride];
        if (t % 3 == 0 && t < 20) out[t] = stage[t * stride];
        __syncthreads();
    }
}

template <class T>
void launch(const void *d_in, void *d_out) {
    exchange<<<1, 32>>>((const T *)d_in, (T *)d_out);
    CHECK_LAUNCH();
}

int main() {
    const size_t bytes = 512 * sizeof(float4);
    void *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemset(d_in, 0, bytes));
    launch<char>(d_in, d_out);
    launch<float>(d_in, d_out);
    launch<double>(d_in, d_out);
    launch<float4>(d_in, d_out);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
}
