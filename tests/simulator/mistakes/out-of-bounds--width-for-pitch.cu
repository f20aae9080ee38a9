// A kernel steps from row to row of a pitched array by the width.
// SAYS pitch
#include "../sample.h"

__global__ void number(int *image, size_t step) {
    image[blockIdx.x * step + threadIdx.x] = 100 * blockIdx.x + threadIdx.x; // FAULT
}

int main() {
    const int width = 20, height = 3;
    int *image;
    size_t pitch;
    OK(cudaMallocPitch(&image, &pitch, width * sizeof(int), height));
#ifdef FIXED
    number<<<height, width>>>(image, pitch / sizeof(int));
#else
    number<<<height, width>>>(image, width); // FAULT
#endif
    std::vector<int> host(width * height);
    OK(cudaMemcpy2D(host.data(), width * sizeof(int), image, pitch, width * sizeof(int), height, cudaMemcpyDeviceToHost));
    show("result", host);
    OK(cudaFree(image));
}
