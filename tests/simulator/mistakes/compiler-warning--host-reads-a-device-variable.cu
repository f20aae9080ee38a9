// The host reads a __device__ variable by its name. Here a warning is enough.
// SAYS cudaMemcpyFromSymbol
#include "../sample.h"

__device__ int answer;
__global__ void think() { answer = 42; }

int main() {
    int got;
    think<<<1, 1>>>();
    OK(cudaDeviceSynchronize());
#ifdef FIXED
    OK(cudaMemcpyFromSymbol(&got, answer, sizeof got));
#else
    got = answer; // FAULT
#endif
    printf("%d\n", got);
}
