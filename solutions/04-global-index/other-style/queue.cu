// A right answer in another style: cooperative groups, and counting from the back of the queue.
#include <cooperative_groups.h>
#include <cstdio>

static __global__ void takeTicket(const int start) {
    const unsigned ahead = cooperative_groups::this_grid().thread_rank();
    const unsigned behind = (gridDim.x - blockIdx.x) * blockDim.x - threadIdx.x - 1;
    printf("ticket %u, %u behind me\n", start + ahead, behind);
}

int main() {
    takeTicket<<<dim3(3), dim3(4)>>>(100);
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
