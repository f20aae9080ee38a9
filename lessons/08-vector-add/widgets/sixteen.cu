// The lesson's own kernel on 16 elements, which are few enough to draw.
#define main lessonMain
#include "../vector_add.cu"
#undef main

int main() {
    constexpr int n = 16;
    int h_a[n], h_b[n];
    for (int i = 0; i < n; i++) {
        h_a[i] = i;
        h_b[i] = 10 * (i % 4 + 1);
    }
    int *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, sizeof(h_a)));
    CHECK(cudaMalloc(&d_b, sizeof(h_a)));
    CHECK(cudaMalloc(&d_c, sizeof(h_a)));
    CHECK(cudaMemcpy(d_a, h_a, sizeof(h_a), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, sizeof(h_b), cudaMemcpyHostToDevice));
    add<<<1, n>>>(d_a, d_b, d_c, n);
    CHECK_LAUNCH();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return 0;
}
