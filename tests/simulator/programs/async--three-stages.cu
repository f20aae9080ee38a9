// A pipeline of three stages with cp.async. Past the end, a copy reads no bytes and fills with zeros.
#include "../sample.h"
constexpr int THREADS = 128, CHUNK = 4 * THREADS, STAGES = 3;

__device__ void fetch(float *stage, const float *in, int start, int n) {
    int first = start + 4 * threadIdx.x, bytes = 4 * max(0, min(4, n - first));
    unsigned to = unsigned(__cvta_generic_to_shared(stage + 4 * threadIdx.x));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(in + first), "r"(bytes) : "memory");
    asm volatile("cp.async.commit_group;");
}

__global__ void weightedSums(const float *in, float *out, int n) {
    __shared__ __align__(16) float stages[STAGES][CHUNK];
    for (int s = 0; s < STAGES - 1; s++) fetch(stages[s], in, s * CHUNK, n);
    float sum = 0;
    for (int step = 0; step * CHUNK < n; step++) {
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
        __syncthreads();
        fetch(stages[(step + STAGES - 1) % STAGES], in, (step + STAGES - 1) * CHUNK, n);
        for (int i = threadIdx.x; i < CHUNK; i += THREADS) sum += (step + 1) * stages[step % STAGES][i];
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    out[threadIdx.x] = sum;
}

int main() {
    const int n = 7 * CHUNK + 102;
    auto in = smallValues<float>(n);
    OnDevice<float> d_in(in), d_out(THREADS);
    weightedSums<<<1, THREADS>>>(d_in.data, d_out.data, n);
    std::vector<float> wanted(THREADS);
    for (int i = 0; i < n; i++) wanted[i % THREADS] += (i / CHUNK + 1) * in[i];
    show("sums", d_out.back());
    printf("wrong: %d\n", d_out.back() != wanted);
}
