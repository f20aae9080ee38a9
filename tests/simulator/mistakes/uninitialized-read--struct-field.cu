// One kernel sets a particle's position but not its speed, which the next kernel uses.
#include <cstdio>
#include <vector>

struct Particle { float x, speed; };

__global__ void place(Particle *p) {
    p[threadIdx.x].x = threadIdx.x;
#ifdef FIXED
    p[threadIdx.x].speed = 0;
#endif
}

__global__ void advance(const Particle *p, float *out) {
    Particle mine = p[threadIdx.x]; // FAULT
    out[threadIdx.x] = mine.x + 2 * mine.speed; // FAULT
}

int main() {
    Particle *p;
    cudaMalloc(&p, 32 * sizeof(Particle));
    float *out;
    cudaMalloc(&out, 32 * sizeof(float));
    place<<<1, 32>>>(p);
    advance<<<1, 32>>>(p, out);
    std::vector<float> result(32);
    cudaMemcpy(result.data(), out, 32 * sizeof(float), cudaMemcpyDeviceToHost);
    double checksum = 0;
    for (float v : result) checksum += v;
    printf("%.1f\n", checksum);
    cudaFree(p);
    cudaFree(out);
    return 0;
}
