// Surfaces of two and three dimensions, at and past their edges, and copies to and from arrays.
#include "../sample.h"
constexpr int W = 12, H = 6;

__global__ void mirror(cudaSurfaceObject_t in, cudaSurfaceObject_t out) {
    const int x = threadIdx.x - 2, y = threadIdx.y - 1;
    const int value = surf2Dread<int>(in, x * 4, y, cudaBoundaryModeClamp) + 10 * surf2Dread<int>(in, (x + 3) * 4, y - 1, cudaBoundaryModeZero);
    surf3Dwrite(make_short2(value, x), out, (W - 1 - x) * 4, y, blockIdx.x, cudaBoundaryModeZero);
}

cudaSurfaceObject_t surfaceOf(cudaArray_t array) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaSurfaceObject_t surface;
    OK(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

int main() {
    const auto values = smallValues<int>(W * H);
    const auto ints = cudaCreateChannelDesc<int>(), shorts = cudaCreateChannelDesc<short2>();
    cudaArray_t plane, block;
    OK(cudaMallocArray(&plane, &ints, W, H, cudaArraySurfaceLoadStore));
    OK(cudaMalloc3DArray(&block, &shorts, {W, H, 2}, cudaArraySurfaceLoadStore));
    OK(cudaMemcpy2DToArray(plane, 0, 0, values.data(), W * 4, W * 4, H, cudaMemcpyHostToDevice));
    OnDevice<int> d_patch(smallValues<int>(6));
    OK(cudaMemcpy2DToArrayAsync(plane, 8, 3, d_patch.data, 12, 12, 2, cudaMemcpyDeviceToDevice));
    const cudaSurfaceObject_t in = surfaceOf(plane), out = surfaceOf(block);
    mirror<<<2, dim3(W + 4, H + 2)>>>(in, out);

    std::vector<int> part(5 * 4 * 2), rows(3 * 2);
    cudaMemcpy3DParms copy = {};
    copy.srcArray = block;
    copy.srcPos = {7, 2, 0};
    copy.dstPtr = make_cudaPitchedPtr(part.data(), 20, 5, 4);
    copy.extent = {5, 4, 2};
    copy.kind = cudaMemcpyDeviceToHost;
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemcpy2DFromArray(rows.data(), 12, plane, 4, 3, 12, 2, cudaMemcpyDeviceToHost));
    show("part", part);
    show("rows", rows);

    cudaChannelFormatDesc format;
    cudaExtent size;
    unsigned flags;
    OK(cudaArrayGetInfo(&format, &size, &flags, plane));
    printf("%zu x %zu x %zu of %d bits, flags %u\n", size.width, size.height, size.depth, format.x, flags);
    OK(cudaDestroySurfaceObject(in));
    OK(cudaDestroySurfaceObject(out));
    OK(cudaFreeArray(plane));
    OK(cudaFreeArray(block));
}
