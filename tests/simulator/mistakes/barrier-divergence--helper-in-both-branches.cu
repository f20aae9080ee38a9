// A device function with a barrier is called from both sides of a branch.
#include <cstdio>
#include <vector>

__device__ void publish(int *s, int v) {
    s[threadIdx.x] = v;
    __syncthreads(); // FAULT
}

__global__ void exchange(int *out) {
    __shared__ int s[64];
    int t = threadIdx.x;
#ifdef FIXED
    publish(s, t < 20 ? t : -t);
#else
    if (t < 20) publish(s, t); // FAULT
    else publish(s, -t); // FAULT
#endif
    out[t] = s[63 - t];
}

int main() {
    int *out;
    cudaMalloc(&out, 64 * sizeof(int));
    exchange<<<1, 64>>>(out);
    std::vector<int> result(64);
    cudaMemcpy(result.data(), out, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (int v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(out);
    return 0;
}
