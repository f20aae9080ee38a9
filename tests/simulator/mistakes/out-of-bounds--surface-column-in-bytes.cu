// A surface takes its column in bytes, and this one has four to an element too many.
// SAYS bytes
#include "../sample.h"

__global__ void fill(cudaSurfaceObject_t surface) {
#ifdef FIXED
    surf2Dwrite(int(threadIdx.x), surface, threadIdx.x * 4, 0);
#else
    surf2Dwrite(int(threadIdx.x), surface, threadIdx.x * 16, 0); // FAULT
#endif
}

int main() {
    const auto format = cudaCreateChannelDesc<int>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    OK(cudaMallocArray(&resource.res.array.array, &format, 32, 1, cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t surface;
    OK(cudaCreateSurfaceObject(&surface, &resource));
    fill<<<1, 32>>>(surface);
    std::vector<int> row(32);
    OK(cudaMemcpy2DFromArray(row.data(), 128, resource.res.array.array, 0, 0, 128, 1, cudaMemcpyDeviceToHost));
    show("row", row);
    OK(cudaDestroySurfaceObject(surface));
    OK(cudaFreeArray(resource.res.array.array));
}
