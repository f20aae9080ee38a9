// Much for the race checker to remember: each byte is read and written on its own, and each warp crosses the image.
#include "on_device.h"

__global__ void swapRedAndBlue(unsigned char* image, int pixels) {
    for (int pixel = blockIdx.x * blockDim.x + threadIdx.x; pixel < pixels; pixel += gridDim.x * blockDim.x) {
        const unsigned char red = image[3 * pixel];
        image[3 * pixel] = image[3 * pixel + 2];
        image[3 * pixel + 2] = red;
    }
}

/// Prints the bytes of the peak and of the device.
int main() {
    constexpr int pixels = 3840 * 2160;
    constexpr int blocks = 32;
    std::vector<unsigned char> h_image(std::size_t{3} * pixels);
    for (std::size_t i = 0; i < h_image.size(); ++i) h_image[i] = static_cast<unsigned char>(i);

    unsigned char* d_image = nullptr;
    CHECK(cudaMalloc(&d_image, h_image.size()));
    CHECK(cudaMemcpy(d_image, h_image.data(), h_image.size(), cudaMemcpyHostToDevice));
    swapRedAndBlue<<<blocks, kBlock>>>(d_image, pixels);
    CHECK(cudaMemcpy(h_image.data(), d_image, h_image.size(), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_image));

    for (std::size_t i = 0; i < h_image.size(); ++i) {
        if (h_image[i] == static_cast<unsigned char>(i + 2 - 2 * (i % 3))) continue;
        std::fputs("The kernel's results are wrong.\n", stderr);
        return 1;
    }
    std::printf("%lld %zu\n", peakResidentBytes(), h_image.size());
}
