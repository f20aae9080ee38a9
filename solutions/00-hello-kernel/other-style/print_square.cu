// A right answer in another style: a device helper, a line in two pieces, and errors checked by hand.
#include <cstdio>
#include <cstdlib>
#include <iostream>

static __device__ long long squared(long long x) {
    return x * x;
}

static __global__ void speak(const int value) {
    printf("Device: %i squared ", value);
    printf("is %lld.\n", squared(value));
}

static void printSquare(const int value) {
    speak<<<dim3(1), dim3(1)>>>(value);
    if (cudaPeekAtLastError() != cudaSuccess || cudaStreamSynchronize(0) != cudaSuccess) std::abort();
}

int main() {
    printSquare(7);
    std::cout << "Host: done." << std::endl;
}
