// A captured upload remembers the address of a local array.
// SAYS returned
#include "../sample.h"

void upload(int *to, cudaStream_t stream) {
#ifdef FIXED
    static
#endif
    int table[4] = {3, 1, 4, 1};
    OK(cudaMemcpyAsync(to, table, sizeof table, cudaMemcpyHostToDevice, stream)); // FAULT
}

int main() {
    OnDevice<int> b(4);
    cudaStream_t first;
    OK(cudaStreamCreate(&first));
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    upload(b.data, first);
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamEndCapture(first, &graph));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    OK(cudaGraphLaunch(runnable, first));
    show("result", b.back());
}
