// Kernels wait for a kernel in another stream, for a copy, for the host and for a second host thread.
// Each wait gives up after some seconds, so that no GPU can be left in it.
#include <cstdio>
#include <thread>

__device__ bool await(volatile int *flag, int value) {
    for (const long long start = clock64(); *flag != value;) {
        if (clock64() - start > 10'000'000'000LL) return false;
    }
    __threadfence_system();
    return true;
}

__global__ void consume(volatile int *flag, const int *in, int *out) { *out = await(flag, 1) ? *in + 1 : -1; }

__global__ void produce(volatile int *flag, int *data) {
    *data = 41;
    __threadfence();
    *flag = 1;
}

__global__ void serve(volatile int *request, volatile int *reply, int *data, int rounds) {
    for (int round = 1; round <= rounds; round++) {
        if (await(request, round)) *data = 2 * *data + 1;
        __threadfence_system();
        *reply = round;
    }
}

int main() {
    // Loading a kernel waits for those that are running, so each is loaded first.
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, consume);
    cudaFuncGetAttributes(&attributes, produce);
    cudaStream_t first, second;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    int *d, *h;
    cudaMalloc(&d, 4 * sizeof(int));
    cudaHostAlloc(&h, 8 * sizeof(int), cudaHostAllocMapped);
    for (int i = 0; i < 8; i++) h[i] = 0;
    cudaMemset(d, 0, 4 * sizeof(int));
    cudaDeviceSynchronize();

    consume<<<1, 1, 0, first>>>(d, d + 1, h);
    produce<<<1, 1, 0, second>>>(d, d + 1);
    cudaDeviceSynchronize();
    printf("from a kernel: %d\n", h[0]);

    h[1] = 1, h[2] = 6;
    consume<<<1, 1, 0, first>>>(d + 2, d + 3, h);
    cudaMemcpyAsync(d + 3, h + 2, sizeof(int), cudaMemcpyHostToDevice, second);
    cudaMemcpyAsync(d + 2, h + 1, sizeof(int), cudaMemcpyHostToDevice, second);
    cudaDeviceSynchronize();
    printf("from a copy: %d\n", h[0]);

    volatile int *request = h + 3, *reply = h + 4, *data = h + 5;
    serve<<<1, 1, 0, first>>>(request, reply, h + 5, 3);
    for (int round = 1; round <= 3; round++) {
        *data = 10 * round;
        *request = round;
        for (long tries = 0; *reply != round && tries < 10'000'000'000L; tries++) {}
        printf("from the host: %d\n", *data);
    }
    cudaDeviceSynchronize();

    consume<<<1, 1, 0, first>>>(h + 6, h + 7, h);
    std::thread helper([h] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        *(volatile int *)(h + 7) = 99;
        *(volatile int *)(h + 6) = 1;
    });
    cudaStreamSynchronize(first);
    helper.join();
    printf("from a thread: %d\n", h[0]);

    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaFree(d);
    cudaFreeHost(h);
}
