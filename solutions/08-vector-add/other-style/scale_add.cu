// A right answer from scratch: its own macro, one allocation, a static kernel with a stride loop.
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <vector>

using namespace std;

#define MUST(call)                                                                                 \
    if (cudaError_t status = (call))                                                               \
    throw runtime_error(cudaGetErrorString(status))

__device__ int combine(int x, int y) {
    return x + x + y;
}

static __global__ void scaleAdd(int *__restrict__ x, const int *__restrict__ y, int *out,
                                const int count) {
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < count; k += gridDim.x * blockDim.x) {
        out[k] = combine(x[k], y[k]);
    }
}

int main() {
    const int count = 256;
    vector<int> data(3 * count, 1);
    iota(data.begin(), data.begin() + count, 0);

    int *gpu = nullptr;
    MUST(cudaMalloc(&gpu, data.size() * sizeof(int)));
    MUST(cudaMemcpy(gpu, data.data(), 2 * count * sizeof(int), cudaMemcpyDefault));
    scaleAdd<<<4, 64>>>(gpu, gpu + count, gpu + 2 * count, count);
    MUST(cudaPeekAtLastError());
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemcpy(data.data(), gpu, data.size() * sizeof(int), cudaMemcpyDefault));
    MUST(cudaFree(gpu));

    const int *c = &data[2 * count];
    int wrong = 0;
    for (int k = 0; k < count; ++k) {
        wrong += c[k] != 2 * data[k] + data[count + k];
    }
    cout << "c[0] = " << c[0] << ", c[1] = " << c[1] << ", c[255] = " << c[255] << endl;
    cout << "errors: " << wrong << endl;
}
