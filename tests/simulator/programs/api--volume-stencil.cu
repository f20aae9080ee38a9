// A seven-point stencil on a pitched volume, with 3D memsets and a copy of the interior only.
#include <cstdio>
constexpr int X = 10, Y = 7, Z = 6;
__device__ int &at(const cudaPitchedPtr &p, int x, int y, int z) {
    return ((int *)((char *)p.ptr + (z * p.ysize + y) * p.pitch))[x];
}
__global__ void stencil(cudaPitchedPtr in, cudaPitchedPtr out) {
    __shared__ int plane[Y][X];
    int x = threadIdx.x, y = threadIdx.y, behind = at(in, x, y, 0), here = at(in, x, y, 1);
    for (int z = 1; z < Z - 1; z++) {
        int ahead = at(in, x, y, z + 1);
        plane[y][x] = here;
        __syncthreads();
        if (x && y && x < X - 1 && y < Y - 1)
            at(out, x, y, z) += behind + ahead + plane[y - 1][x] + plane[y + 1][x] + plane[y][x - 1] + plane[y][x + 1] - 6 * here;
        __syncthreads();
        behind = here;
        here = ahead;
    }
}
int main() {
    static int h[Z][Y][X], inner[Z - 2][Y - 2][X - 2];
    for (int i = 0; i < X * Y * Z; i++) h[i / X / Y][i / X % Y][i % X] = i * i % 19;
    cudaExtent extent = make_cudaExtent(X * sizeof(int), Y, Z);
    cudaPitchedPtr a, b;
    cudaMalloc3D(&a, extent);
    cudaMalloc3D(&b, extent);
    cudaMemset3D(b, 0xff, extent);
    cudaMemcpy3DParms up = {}, down = {};
    up.srcPtr = make_cudaPitchedPtr(h, sizeof h[0][0], X, Y);
    up.dstPtr = a;
    up.extent = extent;
    up.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&up);
    stencil<<<1, dim3(X, Y)>>>(a, b);
    down.srcPtr = b;
    down.srcPos = make_cudaPos(sizeof(int), 1, 1);
    down.dstPtr = make_cudaPitchedPtr(inner, sizeof inner[0][0], X - 2, Y - 2);
    down.extent = make_cudaExtent(sizeof inner[0][0], Y - 2, Z - 2);
    down.kind = cudaMemcpyDefault;
    cudaMemcpy3DAsync(&down);
    cudaStreamSynchronize(0);
    for (auto &slice : inner) {
        for (int v : slice[3]) printf("%5d", v);
        puts("");
    }
    cudaFree(a.ptr);
    cudaFree(b.ptr);
}
