// A captured diamond with scratch memory and a host node, replayed with new pinned inputs.
#include <cstdio>
__global__ void scale(int *out, const int *in, int k) { out[threadIdx.x] = k * in[threadIdx.x]; }
__global__ void total(int *sum, const int *a, const int *b) { atomicAdd(sum, a[threadIdx.x] ^ b[threadIdx.x]); }
int main() {
    int *h, *d, *scratch;
    cudaMallocHost(&h, 33 * sizeof(int));
    cudaMalloc(&d, 65 * sizeof(int));
    cudaStream_t trunk, branch;
    cudaEvent_t fork, join;
    cudaStreamCreate(&trunk);
    cudaStreamCreate(&branch);
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaStreamBeginCapture(trunk, cudaStreamCaptureModeThreadLocal);
    cudaMemcpyAsync(d, h, 128, cudaMemcpyHostToDevice, trunk);
    cudaEventRecord(fork, trunk);
    cudaStreamWaitEvent(branch, fork);
    cudaMemsetAsync(d + 64, 0, 4, branch);
    scale<<<1, 32, 0, branch>>>(d + 32, d, 3);
    cudaEventRecord(join, branch);
    cudaMallocAsync(&scratch, 128, trunk);
    scale<<<1, 32, 0, trunk>>>(scratch, d, 5);
    cudaStreamWaitEvent(trunk, join);
    total<<<1, 32, 0, trunk>>>(d + 64, d + 32, scratch);
    cudaFreeAsync(scratch, trunk);
    cudaMemcpyAsync(h + 32, d + 64, 4, cudaMemcpyDeviceToHost, trunk);
    cudaLaunchHostFunc(trunk, [](void *p) { printf("sum %d\n", *(int *)p); }, h + 32);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    puts(cudaGetErrorName(cudaStreamEndCapture(trunk, &graph)));
    cudaGraphInstantiateWithFlags(&exec, graph, 0);
    cudaGraphDestroy(graph);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 32; i++) h[i] = i + round * 50;
        cudaGraphLaunch(exec, branch);
        cudaStreamSynchronize(branch);
    }
    cudaGraphExecDestroy(exec);
    cudaEventDestroy(fork); cudaEventDestroy(join);
    cudaStreamDestroy(trunk); cudaStreamDestroy(branch);
    cudaFree(d); cudaFreeHost(h);
}
