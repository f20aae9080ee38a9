// The host and a kernel add to one counter with atomics of the system's scope. They take turns, since not every GPU's
// link can make both at once atomic.
#include <cuda/atomic>
#include "../sample.h"

using Word = cuda::atomic_ref<int, cuda::thread_scope_system>;

__global__ void add(int *words) {
    while (Word(words[1]).load() == 0) {}
    Word(words[0]).fetch_add(10);
}

int main() {
    int *words;
    OK(cudaHostAlloc(&words, 2 * sizeof(int), cudaHostAllocMapped));
    words[0] = words[1] = 0;
    add<<<1, 32>>>(words);
    for (int i = 0; i < 5; i++) Word(words[0]).fetch_add(1);
    Word(words[1]).store(1);
    OK(cudaDeviceSynchronize());
    printf("%d\n", words[0]);
    OK(cudaFreeHost(words));
}
