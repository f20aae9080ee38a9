// A right answer in another style: vectors with a managed allocator, a grid-stride loop, a wait on the stream.
#include <cstdio>
#include <stdexcept>
#include <vector>

static void must(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <typename T>
struct Managed {
    using value_type = T;

    T* allocate(std::size_t count) {
        void* memory = nullptr;
        must(cudaMallocManaged(&memory, count * sizeof(T)));
        return static_cast<T*>(memory);
    }
    void deallocate(T* memory, std::size_t) { must(cudaFree(memory)); }
};

__global__ void nineFifths(float* out, const float* in, int count) {
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < count; k += gridDim.x * blockDim.x) {
        out[k] = (in[k] + 40) * 9 / 5 - 40;
    }
}

void toFahrenheit(const float* in, float* out, int count) {
    nineFifths<<<4, 64>>>(out, in, count);
    must(cudaGetLastError());
    must(cudaStreamSynchronize(0));
}

int main() {
    std::vector<float, Managed<float>> in(1000), out(1000);
    float next = -40;
    for (float& degrees : in) degrees = next++;

    toFahrenheit(in.data(), out.data(), static_cast<int>(in.size()));
    for (int k : {0, 140, 999}) std::printf("%.1f C = %.1f F\n", in[k], out[k]);
}
