// Kernels whose blocks are independent, or nearly so. The argument picks one; spreading_test.cpp runs each both ways.
#include <sys/wait.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int side = 64, n = side * side, threads = 64, blocks = n / threads;

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ bool isLate() { return place() == n - 70; }

__global__ void inPlace(int* a, int*) { a[place()] = 3 * a[place()] + 1; }
__global__ void transpose(int* a, int* b) { b[place() % side * side + place() / side] = a[place()]; }
__global__ void bytes(int* a, int* b) {
    for (int i = 0; i < 4; i++) ((char*)b)[i * n + place() * 67 % n] = (char)(a[place()] >> i);
}
__global__ void reverse(int* a, int* b) {
    __shared__ int tile[threads];
    tile[threadIdx.x] = __shfl_xor_sync(~0u, a[place()], 1);
    __syncthreads();
    b[place()] = tile[threads - 1 - threadIdx.x];
}
__global__ void halfWritten(int* a, int* b) { if (place() % 2 == 0) b[place()] = a[place()]; }

__global__ void atomic(int* a, int* b) { b[place()] = isLate() ? atomicAdd(a, 1) : 0; }
__global__ void prints(int* a, int*) { if (isLate()) printf("%d\n", a[place()]); }
__global__ void clocked(int*, int* b) { b[place()] = isLate() ? (int)clock() : 0; }
__global__ void heap(int*, int* b) {
    void* memory = isLate() ? malloc(4) : nullptr;
    b[place()] = memory != nullptr;
    free(memory);
}
__global__ void movesJunk(int* a, int* b) { if (isLate()) a[place()] = b[0]; }
__global__ void overruns(int* a, int* b) { b[place()] = a[place() + 1]; }
__global__ void faults(int* a, int* b) { b[place()] = *(isLate() ? nullptr : a); }
__global__ void lateReader(int* a, int* b) {
    b[place()] = a[place()];
    if (isLate()) a[place()] = b[5 * threads];
}
__global__ void lateWriter(int* a, int* b) {
    b[place()] = a[place()];
    if (isLate()) a[n / 2] = 7;
}
__global__ void racesWithFirst(int* a, int* b) { b[isLate() ? 0 : place()] = a[place()]; }

int main(int, char** arguments) {
    const std::pair<std::string, void (*)(int*, int*)> kernels[] = {
#define NAMED(kernel) {#kernel, kernel}
        NAMED(inPlace), NAMED(transpose), NAMED(bytes), NAMED(reverse), NAMED(halfWritten),
        NAMED(atomic), NAMED(prints), NAMED(clocked), NAMED(heap), NAMED(movesJunk), NAMED(overruns), NAMED(faults),
        NAMED(lateReader), NAMED(lateWriter), NAMED(racesWithFirst)};
    signal(SIGCHLD, [](int) { puts("a child ended"); });
    printf("buffered\n");

    std::vector<int> values(n);
    for (int i = 0; i < n; i++) values[i] = i * 7919;
    int *a, *b;
    cudaMalloc(&a, sizeof(int) * n);
    cudaMalloc(&b, sizeof(int) * n);
    cudaMemcpy(a, values.data(), sizeof(int) * n, cudaMemcpyHostToDevice);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    for (const auto& [name, kernel] : kernels) {
        if (name == arguments[1]) kernel<<<blocks, threads>>>(a, b);
    }
    cudaEventRecord(end);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));

    float steps = 0;
    cudaEventElapsedTime(&steps, start, end);
    printf("%a %d\n", steps, wait(nullptr));
    for (int* array : {a, b}) {
        cudaMemcpy(values.data(), array, sizeof(int) * n, cudaMemcpyDeviceToHost);
        unsigned hash = 0;
        for (int value : values) hash = hash * 31 + value;
        printf("%u\n", hash);
        cudaFree(array);
    }
}
