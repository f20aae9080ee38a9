// Multiplies polynomials by a shared-memory FFT, with cuComplex and cuda::std::complex.
#include <cstdio>
#include <cuComplex.h>
#include <cuda/std/complex>
template <int Log> __device__ void fft(cuFloatComplex *s, float sign) {
    const unsigned t = threadIdx.x;
    cuFloatComplex v = s[__brev(t) >> (32 - Log)];
    __syncthreads();
    s[t] = v;
#pragma unroll
    for (int half = 1; half < 1 << Log; half *= 2) {
        __syncthreads();
        if (t & half) continue;
        cuFloatComplex w;
        sincospif(sign * (t % half) / half, &w.y, &w.x);
        cuFloatComplex a = s[t], b = cuCmulf(w, s[t + half]);
        s[t] = cuCaddf(a, b);
        s[t + half] = cuCsubf(a, b);
    }
    __syncthreads();
}
__global__ void product(int *out) {
    __shared__ cuFloatComplex a[64], b[64];
    const int t = threadIdx.x;
    a[t] = make_cuFloatComplex(t < 32 ? t % 7 : 0, 0);
    b[t] = make_cuFloatComplex(t < 32 ? 2 - t % 5 : 0, 0);
    __syncthreads();
    fft<6>(a, -1);
    fft<6>(b, -1);
    using C = cuda::std::complex<double>;
    C z = C(a[t].x, a[t].y) * C(b[t].x, b[t].y) / C(64);
    a[t] = make_cuFloatComplex(z.real(), z.imag());
    __syncthreads();
    fft<6>(a, 1);
    out[t] = lrintf(cuCrealf(a[t]));
}
int main() {
    int *d, h[64];
    cudaMalloc(&d, sizeof h);
    product<<<1, 64>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int v : h) printf("%d\n", v);
    cudaFree(d);
}
