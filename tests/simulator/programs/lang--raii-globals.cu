// Buffers owned by globals, a function's static and smart pointers, with variadic launches of functors.
#include <cstdio>
#include <cuda/std/array>
#include <cuda/std/tuple>
#include <memory>
#include <vector>
struct Free { void operator()(void *p) const { cudaFree(p); } };
template <class T> auto allocate(size_t n) {
    T *p;
    cudaMalloc(&p, n * sizeof(T));
    return std::unique_ptr<T[], Free>(p);
}
struct Stream {
    cudaStream_t s;
    Stream() { cudaStreamCreate(&s); }
    ~Stream() { cudaStreamDestroy(s); }
};
static auto early = allocate<long>(20);
static std::shared_ptr<long[]> late;
static cudaStream_t stream() { static Stream one; return one.s; }
template <class F, class... A> __global__ void each(long *out, const __grid_constant__ F f, A... a) {
    out[threadIdx.x] = (f(threadIdx.x, a) + ...);
}
struct Polynomial {
    cuda::std::array<short, 5> c;
    template <class T> __device__ long operator()(int i, T x) const {
        if constexpr (cuda::std::is_pointer_v<T>) return x[i];
        else {
            auto [q, r] = [&] { return cuda::std::make_tuple(i / 5, char(i % 5)); }();
            return c[r] * long(x) + (long)(((__int128)q << 70) / (c[r] + 1000003) >> 40);
        }
    }
};
int main() {
    late = allocate<long>(20);
    Polynomial p{{3, -1, 4, -1, 5}};
    each<<<1, 20, 0, stream()>>>(early.get(), p, 'a', 2.5, true);
    each<<<1, 20, 0, stream()>>>(late.get(), p, early.get(), 7ull);
    std::vector<long> h(20);
    cudaMemcpy(h.data(), late.get(), 20 * sizeof(long), cudaMemcpyDeviceToHost);
    for (long v : h) printf("%ld\n", v);
}
