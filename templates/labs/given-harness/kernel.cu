__global__ void rowSums(const float *matrix, float *sums, int rows, int cols) {
    // TODO: Add up this thread's row, or its share of one.
}

void sumRows(const float *d_matrix, float *d_sums, int rows, int cols) {
    // TODO: Launch rowSums.
}
