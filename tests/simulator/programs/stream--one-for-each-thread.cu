// Each host thread has a default stream of its own, which can even be captured.
// FLAGS --default-stream per-thread
#include <thread>
#include "../sample.h"

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount * threadIdx.x; }

int main() {
    OnDevice<int> d_a(32), d_b(32);
    OK(cudaDeviceSynchronize());
    unsigned long long ids[2];
    const auto work = [&](int i, int *values) {
        add<<<1, 32>>>(values, i + 1);
        OK(cudaStreamGetId(nullptr, &ids[i]));
        OK(cudaStreamSynchronize(nullptr));
    };
    std::thread other(work, 1, d_b.data);
    work(0, d_a.data);
    other.join();
    printf("two streams: %d\n", ids[0] != ids[1]);

    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    add<<<1, 32>>>(d_a.data, 10);
    OK(cudaStreamEndCapture(nullptr, &graph));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    for (int i = 0; i < 2; i++) OK(cudaGraphLaunch(runnable, nullptr));
    show("a", d_a.back());
    show("b", d_b.back());
}
