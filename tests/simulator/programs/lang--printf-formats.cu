// The corners of the device's printf: flags, lengths, stars, and strings from several places.
#include <math.h>
#include <stdio.h>
__device__ const char *const days[] = {"Mon", "Tue", "Wed"};
__constant__ char motto[] = "constant text";
__global__ void integers(int v) {
    printf("[%+d] [% d] [%05d] [%-5d] [%.4d] [%8.3d]\n", v, v, -v, v, v, -v);
    printf("[%#x] [%#X] [%#o] [%u] [%i]\n", v, v, v, -v, v);
    printf("[%hd] [%hu] [%ld] [%llx] [%llu]\n", (short)-v, (unsigned short)-v, -1L << 40, ~0ull, 1ull << 63);
    printf("[%c%3c%-3c] 100%%\n", 'a', 'b', 'c');
}
__global__ void floats(float f) {
    printf("[%e] [%E] [%g] [%G] [%#g] [%a]\n", f, f, f * 1e10, f * 1e-10, f, f);
    printf("[%.0f] [%#.0f] [%+010.2f] [%-9.1lf] [%.20f]\n", f, f, f, f, 0.1);
    printf("[%f] [%f] [%g]\n", INFINITY, -INFINITY, -0.0f);
    printf("%c %f %d %lld %f\n", 'x', f, 1, 2ll, 3.0);
}
__global__ void strings(const char *heap, int k) {
    printf("[%s] [%8s] [%-8s] [%.2s] [%s]\n", days[k], days[0], days[2], days[k], "");
    printf("[%s] [%s]\n", heap, k ? "yes" : "no");
    printf(k ? "chosen %d\n" : "other %d\n", motto[k]);
    printf("no newline, ");
    printf("then\tone\n");
}
__global__ void stars(int width) {
    printf("[%*d]\n", width, 42);
}
int main(void) {
    char *text;
    cudaMalloc((void **)&text, 12);
    cudaMemcpy(text, "global text", 12, cudaMemcpyHostToDevice);
    integers<<<1, 1>>>(42);
    cudaDeviceSynchronize();
    floats<<<1, 1>>>(2.5f);
    cudaDeviceSynchronize();
    strings<<<1, 1>>>(text, 1);
    cudaDeviceSynchronize();
    stars<<<1, 1>>>(6);
    cudaDeviceSynchronize();
    return cudaFree(text);
}
