// Upload, compute and download streams joined by events, while the host refills the idle pinned half.
#include <cstdio>
constexpr int CHUNK = 100, ROUNDS = 7, BYTES = CHUNK * sizeof(int);
__global__ void square(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x]; }
int main() {
    int *source, *sink, *in, *out;
    cudaHostAlloc(&source, 2 * BYTES, cudaHostAllocWriteCombined);
    cudaMallocHost(&sink, 2 * BYTES);
    cudaMalloc(&in, 2 * BYTES);
    cudaMalloc(&out, 2 * BYTES);
    enum { UP, RUN, DOWN };
    cudaStream_t s[3];
    cudaEvent_t done[3][2];
    for (int k = 0; k < 3; k++) {
        cudaStreamCreateWithPriority(&s[k], cudaStreamNonBlocking, -k);
        for (auto &e : done[k]) cudaEventCreateWithFlags(&e, cudaEventDisableTiming);
    }
    for (int r = 0; r < ROUNDS + 2; r++) {
        const int b = r & 1, at = b * CHUNK;
        if (r < ROUNDS) {
            cudaEventSynchronize(done[UP][b]);
            for (int i = 0; i < CHUNK; i++) source[at + i] = r * 10 + i;
            cudaStreamWaitEvent(s[UP], done[RUN][b]);
            cudaMemcpyAsync(in + at, source + at, BYTES, cudaMemcpyHostToDevice, s[UP]);
            cudaEventRecord(done[UP][b], s[UP]);
            cudaStreamWaitEvent(s[RUN], done[UP][b]);
            cudaStreamWaitEvent(s[RUN], done[DOWN][b]);
            square<<<1, CHUNK, 0, s[RUN]>>>(in + at, out + at);
            cudaEventRecord(done[RUN][b], s[RUN]);
        }
        if (r >= 2) {
            while (cudaEventQuery(done[DOWN][b]) == cudaErrorNotReady) {}
            long sum = 0;
            for (int i = 0; i < CHUNK; i++) sum += sink[at + i];
            printf("chunk %d: %ld\n", r - 2, sum);
        }
        if (r < ROUNDS) {
            cudaStreamWaitEvent(s[DOWN], done[RUN][b]);
            cudaMemcpyAsync(sink + at, out + at, BYTES, cudaMemcpyDeviceToHost, s[DOWN]);
            cudaEventRecord(done[DOWN][b], s[DOWN]);
        }
    }
    for (int k = 0; k < 3; k++) {
        cudaStreamDestroy(s[k]);
        for (auto e : done[k]) cudaEventDestroy(e);
    }
    cudaFreeHost(source); cudaFreeHost(sink); cudaFree(in); cudaFree(out);
}
