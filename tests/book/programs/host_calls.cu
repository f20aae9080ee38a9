// Wrong on purpose: a call fails, a buffer is never freed, and nothing waits for the last launch.
// With an argument, it first allocates and frees that many times.
#include <cstdlib>

__global__ void twice(const int *in, int *out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

int main(int argc, char **argv) {
    for (int turn = 0; argc > 1 && turn < std::atoi(argv[1]); turn++) {
        int *d_brief;
        cudaMalloc(&d_brief, 4);
        cudaFree(d_brief);
    }
    int *d_in, *d_out, *d_spare, *d_huge;
    cudaMalloc(&d_spare, 4);
    cudaFree(d_spare);
    cudaMalloc(&d_in, 8 * sizeof(int));
    cudaMalloc(&d_out, 8 * sizeof(int));
    cudaMalloc(&d_huge, size_t{1} << 50);
    cudaGetLastError();
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemsetAsync(d_in, 0, 8 * sizeof(int), stream);
    twice<<<1, 8, 0, stream>>>(d_in, d_out);
    cudaGetLastError();
    cudaStreamSynchronize(stream);
    twice<<<1, 8>>>(d_out, d_in);
}
