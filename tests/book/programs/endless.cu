// Thread 5 never leaves its loop.
__global__ void countsDown(int *out) {
    int left = threadIdx.x == 5 ? 7 : 8;
    while (left != 0) left -= 2;
    out[threadIdx.x] = left;
}

int main() {
    int *out;
    cudaMalloc(&out, 32 * sizeof(int));
    countsDown<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    cudaFree(out);
    return 0;
}
