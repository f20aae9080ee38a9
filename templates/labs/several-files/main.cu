#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

#include <centre.h>

#include "check.h"

int main(int argc, char **argv) {
    const int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1) return fprintf(stderr, "Usage: %s SAMPLES\n", argv[0]);
    std::vector<float> h_samples(n);
    for (int i = 0; i < n; i++) h_samples[i] = 3 + sinf(0.7f * i);

    float *d_samples;
    CHECK(cudaMalloc(&d_samples, n * sizeof(float)));
    CHECK(cudaMemcpy(d_samples, h_samples.data(), n * sizeof(float), cudaMemcpyHostToDevice));
    const float mean = meanOf(d_samples, n);
    shiftBy(d_samples, n, -mean);
    CHECK(cudaMemcpy(h_samples.data(), d_samples, n * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_samples));

    printf("mean: %.5f\n", mean);
    std::ofstream("centred.bin", std::ios::binary).write((const char *)h_samples.data(), n * sizeof(float));
    return 0;
}
