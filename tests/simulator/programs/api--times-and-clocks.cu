// Events span the host's own work too, and a program may read its clock on purpose before it waits.
#include <chrono>
#include <thread>
#include "../sample.h"

__global__ void fill(int *out) { out[threadIdx.x] = threadIdx.x; }

int main() {
    using Clock = std::chrono::steady_clock;
    OnDevice<int> a(64);
    cudaEvent_t start, stop;
    float ms;
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));
    OK(cudaEventRecord(start));
    OK(cudaEventSynchronize(start));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    OK(cudaEventRecord(stop));
    OK(cudaEventSynchronize(stop));
    OK(cudaEventElapsedTime(&ms, start, stop));
    printf("the events saw the sleep: %d\n", ms > 190);

    const auto before = Clock::now();
    fill<<<1, 64>>>(a.data);
    const auto queued = Clock::now();
    OK(cudaDeviceSynchronize());
    const auto done = Clock::now();
    printf("in order: %d\n", before <= queued && queued <= done);
    show("result", a.back());
}
