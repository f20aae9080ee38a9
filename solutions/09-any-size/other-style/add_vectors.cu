// A right answer in another style: a template kernel, a static function, memory that frees itself.
#include <cassert>
#include <cmath>
#include <cstdio>
#include <memory>

namespace {

template <typename T>
__global__ void sum(T *__restrict__ out, const T *__restrict__ x, const T *__restrict__ y,
                    size_t count) {
    const size_t k = threadIdx.x + size_t{blockDim.x} * blockIdx.x;
    if (k >= count) {
        return;
    }
    out[k] = x[k];
    out[k] += y[k];
}

__global__ void ramp(float *out, float step) {
    out[threadIdx.x] = step * threadIdx.x;
}

void ok(cudaError_t status) {
    assert(status == cudaSuccess);
}

auto deviceFloats(size_t count) {
    float *memory = nullptr;
    ok(cudaMalloc(&memory, count * sizeof(float)));
    return std::unique_ptr<float, cudaError_t (*)(void *)>(memory, cudaFree);
}

} // namespace

static void addVectors(float const *const x, float const *const y, float *out, int count) {
    const dim3 block(128);
    const dim3 grid(static_cast<unsigned>(std::ceil(count / 128.0)));
    sum<<<grid, block>>>(out, x, y, count);
    ok(cudaGetLastError());
    ok(cudaDeviceSynchronize());
}

int main() {
    constexpr int count = 1000;
    const auto x = deviceFloats(count), y = deviceFloats(count), out = deviceFloats(count);
    ramp<<<1, count>>>(x.get(), 1.0f);
    ramp<<<1, count>>>(y.get(), 0.5f);
    addVectors(x.get(), y.get(), out.get(), count);

    float c[count];
    ok(cudaMemcpy(c, out.get(), sizeof c, cudaMemcpyDeviceToHost));
    std::printf("c[1] = %g, c[128] = %g, c[999] = %g\n", c[1], c[128], c[999]);
}
