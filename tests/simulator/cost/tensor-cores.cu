// Asynchronous copies, ldmatrix with and without a swizzle, wmma's loads and stores, and products.
#include <mma.h>
#include "../hopper.h"
using namespace nvcuda;

template <int Bytes>
__global__ void copy(const char *in, int stride, int spacing) {
    __shared__ __align__(16) char tile[4096];
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2; cp.async.wait_all;"
                 ::"r"(inShared(tile + threadIdx.x * spacing)), "l"(in + threadIdx.x * stride), "n"(Bytes) : "memory");
}

__global__ void rows(unsigned *out, int pitch, int swizzle) {
    __shared__ __align__(128) char tile[4096];
    const int row = threadIdx.x % 16, at = inShared(tile + row * pitch + ((threadIdx.x / 16) ^ (row & swizzle)) * 16);
    unsigned x[4] = {1, 2, 3, 4};
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], {%0,%1,%2,%3};" ::"r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(at) : "memory");
    __syncwarp();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(at) : "memory");
    out[threadIdx.x] = x[0] + x[1] + x[2] + x[3];
}

template <class Layout>
__device__ void multiply(const half *a, float *c, int pitch, wmma::layout_t layout) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, Layout> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, Layout> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::load_matrix_sync(left, a, pitch);
    wmma::load_matrix_sync(right, a + 16, pitch);
    wmma::load_matrix_sync(sum, c, pitch, layout);
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(c, sum, pitch, layout);
}

template <class Layout>
__global__ void fromGlobal(const half *a, float *c, wmma::layout_t layout) { multiply<Layout>(a, c, 64, layout); }

__global__ void fromShared(float *out, int pitch) {
    __shared__ __align__(32) float a[1024], c[2048];
    for (int i = threadIdx.x; i < 2048; i += 32) a[i % 1024] = c[i] = 0;
    __syncwarp();
    multiply<wmma::row_major>((half *)a, c, pitch, wmma::mem_row_major);
    __syncwarp();
    out[threadIdx.x] = c[threadIdx.x];
}

__global__ void bulk(const half *in, float *out) {
    __shared__ __align__(128) half tile[64 * 16];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) {
        initBarrier(&full, 1);
        arriveAndExpect(&full, sizeof tile);
        loadBulk(tile, in, sizeof tile, &full);
    }
    __syncthreads();
    waitFor(&full, 0);
    float d[4] = {};
    startProduct(d, tile);
    awaitProducts<0>();
    out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
    __syncthreads();
    if (threadIdx.x == 0) {
        storeBulk(out + 128, tile, 512);
        awaitStores();
    }
}

int main() {
    OnDevice<half> d_in(4096);
    OnDevice<float> d_out(4096);
    const char *bytes = (const char *)d_in.data;
    copy<4><<<1, 32>>>(bytes, 4, 4);
    copy<4><<<1, 32>>>(bytes, 4, 128);
    copy<16><<<1, 32>>>(bytes, 16, 16);
    copy<16><<<1, 32>>>(bytes, 16, 32);
    copy<16><<<1, 32>>>(bytes, 64, 16);
    for (int pitch : {32, 128, 144}) rows<<<1, 32>>>((unsigned *)d_out.data, pitch, 0);
    rows<<<1, 32>>>((unsigned *)d_out.data, 128, 7);
    fromGlobal<wmma::row_major><<<1, 32>>>(d_in.data, d_out.data, wmma::mem_row_major);
    fromGlobal<wmma::col_major><<<1, 32>>>(d_in.data, d_out.data, wmma::mem_col_major);
    for (int pitch : {64, 72}) fromShared<<<1, 32>>>(d_out.data, pitch);
    bulk<<<1, 128>>>(d_in.data, d_out.data);
    OK(cudaDeviceSynchronize());
}
