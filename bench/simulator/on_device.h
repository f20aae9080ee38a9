// The host's side of the CUDA programs.
#pragma once

#include "check.h"
#include "measure.h"

template <typename Element>
Element* copyToDevice(const std::vector<float>& floats) {
    const std::vector<Element> values(floats.begin(), floats.end());
    Element* device = nullptr;
    if (values.empty()) return device;
    CHECK(cudaMalloc(&device, values.size() * sizeof(Element)));
    CHECK(cudaMemcpy(device, values.data(), values.size() * sizeof(Element), cudaMemcpyHostToDevice));
    return device;
}

/// The whole of a program whose one argument is its job's size. `launch` takes a, b, the output and the size.
template <typename Input = float, typename Launch>
int measureOnDevice(int argc, char** argv, Job (*makeJob)(int), const Launch& launch) {
    constexpr int rounds = 5;
    const int size = argc == 2 ? std::atoi(argv[1]) : 0;
    if (size <= 0 || size % kBlock != 0) {
        std::fprintf(stderr, "Give the size, a multiple of %d, in ARGS=.\n", kBlock);
        return 1;
    }
    const Job job = makeJob(size);
    const std::size_t outputBytes = job.outputs * sizeof(float);
    Input* d_a = copyToDevice<Input>(job.a);
    Input* d_b = copyToDevice<Input>(job.b);
    float* d_out = nullptr;
    CHECK(cudaMalloc(&d_out, outputBytes));
    CHECK(cudaDeviceSynchronize());

    const auto launchAndWait = [&] {
        launch(d_a, d_b, d_out, size);
        CHECK(cudaDeviceSynchronize());
    };
    const auto fetch = [&](float* h_out) { CHECK(cudaMemcpy(h_out, d_out, outputBytes, cudaMemcpyDeviceToHost)); };
    const int status = measure(job, rounds, launchAndWait, fetch);

    for (Input* input : {d_a, d_b}) CHECK(cudaFree(input));
    CHECK(cudaFree(d_out));
    return status;
}
