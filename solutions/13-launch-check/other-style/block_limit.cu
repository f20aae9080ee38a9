// A right answer in another style: it clears old errors first, waits for the kernel, and asks for one attribute.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>

namespace {

void must(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::cerr << cudaGetErrorName(status) << '\n';
    std::exit(1);
}

__global__ void sevens(int* out) { out[threadIdx.x] = 7; }

} // namespace

bool tryFill(int* out, const int size) {
    static_cast<void>(cudaGetLastError());
    sevens<<<dim3(1), dim3(size)>>>(out);
    if (cudaPeekAtLastError() != cudaSuccess) return false;
    must(cudaDeviceSynchronize());
    return true;
}

int blockLimit() {
    int device = 0, limit = 0;
    must(cudaGetDevice(&device));
    must(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxThreadsPerBlock, device));
    return limit;
}

int main() {
    const auto attempt = [](int size) {
        std::vector<int> cells(size);
        const size_t bytes = cells.size() * sizeof(int);
        int* out = nullptr;
        must(cudaMalloc(&out, bytes));
        must(cudaMemcpy(out, cells.data(), bytes, cudaMemcpyDefault));
        const char* verdict = tryFill(out, size) ? "accepted" : "refused";
        must(cudaMemcpy(cells.data(), out, bytes, cudaMemcpyDefault));
        must(cudaFree(out));
        std::cout << size << " threads: " << verdict << ", " << std::count(cells.begin(), cells.end(), 7) << " filled\n";
    };
    for (int size : {512, 1024, 1025, 2048}) attempt(size);
    std::cout << "the device's own limit: " << blockLimit() << '\n';
    attempt(blockLimit());
}
