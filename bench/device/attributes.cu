// Prints what a real GPU answers, for its column in tools/simulator/device/profile.cpp.
//     nvcc bench/device/attributes.cu -o attributes && ./attributes
#include <cstdio>

int main() {
    cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess) return 1;
    std::printf("%s, %zu bytes\n", properties.name, properties.totalGlobalMem);
    for (int attribute = 1; attribute < cudaDevAttrMax; attribute++) {
        int value = 0;
        const cudaError_t error = cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0);
        if (error == cudaSuccess) std::printf("%d %d\n", attribute, value);
        else std::printf("%d %s\n", attribute, cudaGetErrorName(error));
    }
}
