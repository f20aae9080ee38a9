// One launch for each thing that the stepper must show. All but the first two are wrong on purpose.
__global__ void flipsRows(int *out) {
    __shared__ int tile[5][8];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = 10 * y + x;
    __syncthreads();
    if (x < 2) out[40 * blockIdx.x + 8 * y + x] = tile[4 - y][x];
}

__global__ void runsLong(int *out) {
    for (int turn = 0; turn < 5000; turn++) {
        out[threadIdx.x] = turn;
    }
}

__global__ void refills(int *out) {
    __shared__ int slots[64];
    for (int turn = 1; turn <= 2; turn++) {
        slots[threadIdx.x] = turn;
        __syncthreads();
        out[threadIdx.x] = slots[63 - threadIdx.x];
    }
}

__global__ void crossesBlocks(int *out) {
    if (blockIdx.x == 2000) out[0] = 1;
    if (blockIdx.x == 3000) out[1] = out[0];
}

__global__ void hasManyReaders(int *out) {
    out[threadIdx.x + 1] = out[0];
    if (threadIdx.x == 95) out[0] = 7;
}

__global__ void skipsBarrier(int *out) {
    if (threadIdx.x < 40) {
        __syncthreads();
    }
    out[threadIdx.x] = 1;
}

__global__ void usesJunk(int *out) {
    __shared__ int junk[32];
    if (threadIdx.x < 30) junk[threadIdx.x] = 1;
    if (junk[threadIdx.x] > 0) out[threadIdx.x] = 1;
}

__global__ void overruns(int *out) {
    out[100 + threadIdx.x] = 1;
}

__global__ void omitsLanes(int *out) {
    out[threadIdx.x] = __any_sync(0x0fffffff, threadIdx.x == 3);
}

__global__ void namesAbsentLanes(int *out) {
    int vote = 0;
    if (threadIdx.x < 8) vote = __any_sync(0xffffffff, threadIdx.x == 3);
    __syncthreads();
    out[threadIdx.x] = vote;
}

int main() {
    int *out;
    cudaMalloc(&out, 128 * sizeof(int));
    cudaMemset(out, 0, 128 * sizeof(int));
    flipsRows<<<2, dim3(8, 5)>>>(out);
    runsLong<<<1, 32>>>(out);
    refills<<<1, 64>>>(out);
    crossesBlocks<<<4000, 1>>>(out);
    hasManyReaders<<<1, 96>>>(out);
    skipsBarrier<<<1, 64>>>(out);
    usesJunk<<<1, 32>>>(out);
    omitsLanes<<<1, 32>>>(out);
    namesAbsentLanes<<<1, 32>>>(out);
    overruns<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    cudaFree(out);
    return 0;
}
