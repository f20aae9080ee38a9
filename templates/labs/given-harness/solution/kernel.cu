__global__ void rowSums(const float *matrix, float *sums, int rows, int cols) {
    float sum = 0;
    for (int col = threadIdx.x; col < cols; col += 32) sum += matrix[blockIdx.x * cols + col];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

void sumRows(const float *d_matrix, float *d_sums, int rows, int cols) {
    rowSums<<<rows, 32>>>(d_matrix, d_sums, rows, cols);
}
