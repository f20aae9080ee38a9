// A pitched array is copied back as if its rows were packed.
// SAYS pitch
#include "../sample.h"

__global__ void number(int *image, size_t step) {
    image[blockIdx.x * step + threadIdx.x] = 100 * blockIdx.x + threadIdx.x;
}

int main() {
    const int width = 20, height = 3;
    int *image;
    size_t pitch;
    OK(cudaMallocPitch(&image, &pitch, width * sizeof(int), height));
    number<<<height, width>>>(image, pitch / sizeof(int));
    std::vector<int> host(width * height);
#ifdef FIXED
    OK(cudaMemcpy2D(host.data(), width * sizeof(int), image, pitch, width * sizeof(int), height, cudaMemcpyDeviceToHost));
#else
    OK(cudaMemcpy(host.data(), image, width * height * sizeof(int), cudaMemcpyDeviceToHost)); // FAULT
#endif
    show("result", host);
    OK(cudaFree(image));
}
