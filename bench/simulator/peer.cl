// The three kernels in OpenCL C, for Oclgrind. Each is named after its job, and all take the same arguments.
#define BLOCK 256
#define TILE 16

kernel void vector_add(global const float* a, global const float* b, global float* out, int n) {
    const int index = get_global_id(0);
    if (index < n) out[index] = a[index] + b[index];
}

kernel void matmul(global const float* a, global const float* b, global float* out, int width) {
    local float left[TILE][TILE];
    local float right[TILE][TILE];
    const int tx = get_local_id(0), ty = get_local_id(1);
    const int x = get_global_id(0), y = get_global_id(1);
    float total = 0;
    for (int offset = 0; offset < width; offset += TILE) {
        left[ty][tx] = a[y * width + offset + tx];
        right[ty][tx] = b[(offset + ty) * width + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) total += left[ty][k] * right[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[y * width + x] = total;
}

kernel void reduction(global const float* in, global const float* unused, global float* out, int n) {
    local float partial[BLOCK];
    const int me = get_local_id(0);
    partial[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        if (me < stride) partial[me] += partial[me + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) out[get_group_id(0)] = partial[0];
}
