// A right answer in another style: wide blocks, an early return, and threads that own a pixel of the input.
#include <cstdio>
#include <cstdlib>

#define TRY(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)

template <typename Pixel>
struct Image {
    Pixel* pixels;
    unsigned columns, rows;

    __device__ Pixel& at(unsigned row, unsigned column) const { return pixels[size_t{row} * columns + column]; }
};

__global__ void flip(Image<const int> from, Image<int> to) {
    const unsigned row = threadIdx.y + blockDim.y * blockIdx.y;
    const unsigned column = threadIdx.x + blockDim.x * blockIdx.x;
    if (row >= from.rows || column >= from.columns) return;
    to.at(row, to.columns - column - 1) = from.at(row, column);
}

void mirrorImage(const int* __restrict__ from, int* __restrict__ to, int w, int h) {
    const unsigned columns = w, rows = h;
    flip<<<dim3(columns / 64 + 1, rows), 64>>>({from, columns, rows}, {to, columns, rows});
    TRY(cudaGetLastError());
}

int main() {
    int picture[3][5] = {{10, 11, 12, 13, 14}, {20, 21, 22, 23, 24}, {30, 31, 32, 33, 34}};
    int* both = nullptr;
    TRY(cudaMalloc(&both, 2 * sizeof picture));
    TRY(cudaMemcpy(both, picture, sizeof picture, cudaMemcpyHostToDevice));
    mirrorImage(both, both + 15, 5, 3);
    TRY(cudaMemcpy(picture, both + 15, sizeof picture, cudaMemcpyDeviceToHost));
    TRY(cudaFree(both));
    for (const int* row : picture) std::printf("%d %d %d %d %d\n", row[0], row[1], row[2], row[3], row[4]);
}
