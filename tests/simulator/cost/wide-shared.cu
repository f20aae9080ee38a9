// Shared accesses of each width with each stride and sharing, by all lanes or by some.
#include <cstdio>

template <class T>
__global__ void exchange(const T* in, T* out, int stride, int group, int lanes) {
    __shared__ T stage[1024];
    int t = threadIdx.x;
    if (t >= lanes) return;
    stage[t * stride] = in[t];
    __syncthreads();
    out[t * stride] = stage[t / group * stride];
}

template <class T>
void sweep(const void* in, void* out) {
    for (int stride : {1, 2, 3, 16})
        for (int group : {1, 2, 4, 32}) exchange<<<1, 32>>>((const T*)in, (T*)out, stride, group, 32);
    for (int lanes : {1, 8, 17}) exchange<<<1, 32>>>((const T*)in, (T*)out, 1, 1, lanes);
}

int main() {
    void *in, *out;
    cudaMalloc(&in, 1 << 16);
    cudaMalloc(&out, 1 << 16);
    cudaMemset(in, 1, 1 << 16);
    sweep<char>(in, out);
    sweep<float>(in, out);
    sweep<double>(in, out);
    sweep<float4>(in, out);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(in);
    cudaFree(out);
}
