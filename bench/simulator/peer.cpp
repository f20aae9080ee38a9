// peer KERNELS.cl JOB SIZE: measures one job through OpenCL, to be run under Oclgrind.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <iterator>
#include <source_location>

#include "measure.h"

namespace {

void check(cl_int status, std::source_location place = std::source_location::current()) {
    if (status == CL_SUCCESS) return;
    std::fprintf(stderr, "%s:%u: OpenCL error %d\n", place.file_name(), place.line(), status);
    std::exit(1);
}

/// Calls a function whose last parameter receives the status.
template <typename Function, typename... Arguments>
auto create(Function function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    const auto object = function(arguments..., &status);
    check(status);
    return object;
}

cl_kernel buildKernel(cl_context context, const char* file, const char* name) {
    std::ifstream stream(file);
    const std::string source(std::istreambuf_iterator<char>(stream), {});
    const char* text = source.c_str();
    const cl_program program = create(clCreateProgramWithSource, context, 1, &text, nullptr);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    return create(clCreateKernel, program, name);
}

cl_mem copyToDevice(cl_context context, std::vector<float> values) {
    if (values.empty()) values.push_back(0); // OpenCL has no empty buffer.
    return create(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float),
                  values.data());
}

} // namespace

int main(int argc, char** argv) {
    constexpr int rounds = 2;
    if (argc != 4) {
        std::fputs("Usage: peer KERNELS.cl vector_add|matmul|reduction SIZE\n", stderr);
        return 1;
    }
    const std::string name = argv[2];
    const bool isMatmul = name == "matmul";
    const Job job = (isMatmul ? matmulJob : name == "reduction" ? reductionJob : vectorAddJob)(std::atoi(argv[3]));

    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    const cl_context context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    const cl_command_queue queue = create(clCreateCommandQueue, context, device, 0);
    const cl_kernel kernel = buildKernel(context, argv[1], name.c_str());

    const std::size_t outputBytes = job.outputs * sizeof(float);
    const cl_mem out = create(clCreateBuffer, context, CL_MEM_WRITE_ONLY, outputBytes, nullptr);
    cl_uint position = 0;
    for (const cl_mem buffer : {copyToDevice(context, job.a), copyToDevice(context, job.b), out}) {
        check(clSetKernelArg(kernel, position++, sizeof buffer, &buffer));
    }
    const int extent = isMatmul ? kMatrixWidth : job.size;
    check(clSetKernelArg(kernel, position, sizeof extent, &extent));

    using Range = std::array<std::size_t, 2>;
    const std::size_t size = job.size;
    const Range threads = isMatmul ? Range{kMatrixWidth, size} : Range{size, 1};
    const Range block = isMatmul ? Range{kTile, kTile} : Range{kBlock, 1};
    const auto launchAndWait = [&] {
        check(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, threads.data(), block.data(), 0, nullptr, nullptr));
        check(clFinish(queue));
    };
    const auto fetch = [&](float* host) {
        check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, outputBytes, host, 0, nullptr, nullptr));
    };
    return measure(job, rounds, launchAndWait, fetch);
}
