// A right answer in another style: one array of pairs, padded to whole blocks so that it needs no guard.
#include <cstdlib>
#include <iostream>
#include <vector>

static void must(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::cerr << cudaGetErrorString(status) << '\n';
    std::abort();
}

__global__ void whoAmI(int2* out) {
    int2* mine = out + blockDim.x * blockIdx.x;
    mine[threadIdx.x] = make_int2(blockIdx.x, threadIdx.x);
}

static void recordMap(int* blocks, int* threads, const int count, const int width) {
    const dim3 grid(count / width + 1), block(width);
    int2* pairs = nullptr;
    must(cudaMalloc(&pairs, sizeof(int2) * grid.x * block.x));
    whoAmI<<<grid, block>>>(pairs);
    must(cudaGetLastError());

    std::vector<int2> copy(count);
    must(cudaMemcpy(copy.data(), pairs, sizeof(int2) * count, cudaMemcpyDefault));
    must(cudaFree(pairs));
    for (const int2 pair : copy) {
        *blocks++ = pair.x;
        *threads++ = pair.y;
    }
}

int main() {
    std::vector<int> blocks(12), threads(12);
    recordMap(blocks.data(), threads.data(), 12, 5);
    std::cout << "block: ";
    for (int block : blocks) std::cout << ' ' << block;
    std::cout << "\nthread:";
    for (int thread : threads) std::cout << ' ' << thread;
    std::cout << '\n';
}
