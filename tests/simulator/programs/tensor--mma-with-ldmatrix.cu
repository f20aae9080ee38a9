// mma.sync m16n8k16 fed by ldmatrix, with B transposed on the way in.
#include <cuda_fp16.h>
#include "../sample.h"
constexpr int M = 32, N = 24, K = 48;

__device__ unsigned inShared(const void *p) { return unsigned(__cvta_generic_to_shared(p)); }

__global__ void gemm(const half *a, const half *b, float *c) {
    __shared__ __align__(16) half tileA[16][24], tileB[16][8];
    int lane = threadIdx.x, top = blockIdx.y * 16, left = blockIdx.x * 8;
    float d[4] = {};
    for (int k = 0; k < K; k += 16) {
        for (int i = lane; i < 256; i += 32) tileA[i / 16][i % 16] = a[(top + i / 16) * K + k + i % 16];
        for (int i = lane; i < 128; i += 32) tileB[i / 8][i % 8] = b[(k + i / 8) * N + left + i % 8];
        __syncwarp();
        unsigned x[4], y[2];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                     : "r"(inShared(&tileA[lane % 16][lane / 16 * 8])) : "memory");
        // With .x2, the addresses of lanes 16 to 31 are not used, and here they lie outside the tile.
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                     : "=r"(y[0]), "=r"(y[1]) : "r"(inShared(tileB) + lane * 16) : "memory");
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
            : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
        __syncwarp();
    }
    for (int i = 0; i < 4; i++) c[(top + lane / 4 + i / 2 * 8) * N + left + lane % 4 * 2 + i % 2] = d[i];
}

int main() {
    auto a = smallValues<half>(M * K), b = smallValues<half>(K * N);
    OnDevice<half> d_a(a), d_b(b);
    OnDevice<float> d_c(M * N);
    gemm<<<dim3(N / 8, M / 16), 32>>>(d_a.data, d_b.data, d_c.data);
    showProduct("c", a, b, d_c.back(), M, N, K, false);
}
