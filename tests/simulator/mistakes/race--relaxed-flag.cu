// A relaxed store and load are taken for a release and an acquire.
// SAYS fence
#include <cuda/atomic>
#include "../sample.h"

#ifdef FIXED
constexpr auto publish = cuda::memory_order_release, observe = cuda::memory_order_acquire;
#else
constexpr auto publish = cuda::memory_order_relaxed, observe = cuda::memory_order_relaxed;
#endif

__global__ void handOver(int *word, int *data) {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*word);
    if (blockIdx.x == 0) {
        data[0] = 41; // FAULT
        flag.store(1, publish);
    } else {
        while (flag.load(observe) == 0) {}
        data[1] = data[0] + 1; // FAULT
    }
}

int main() {
    OnDevice<int> a(2), b(2);
    handOver<<<2, 1>>>(a.data, b.data);
    show("result", b.back());
}
