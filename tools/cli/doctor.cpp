// `make doctor`: what this machine has, tried for real, and what to do about anything that is wrong.
#include <unistd.h>

#include <fmt/format.h>

#include "base/scratch.h"
#include "cli/commands.h"
#include "grader/gpu.h"
#include "grader/run.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

constexpr const char* testProgram = R"(#include <cstdio>
__global__ void greet() { printf("thread %d\n", threadIdx.x); }
int main() {
    greet<<<1, 1>>>();
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess) error = cudaDeviceSynchronize();
    if (error != cudaSuccess) printf("%s\n", cudaGetErrorString(error));
}
)";

/// Why a small kernel does not run there, or nothing.
std::string troubleWith(Backend backend, const Installation& installation) {
    const Scratch scratch;
    writeFile(scratch / "test.cu", testProgram);
    const Report report = runFile(installation, scratch / "test.cu", {.backend = backend});
    if (!report.error.empty()) return report.error;
    if (report.hasErrors()) return report.findings[0].message;
    return report.out == "thread 0\n" ? "" : "It printed: " + report.out;
}

/// A quick look. make grade proves its choice with a real kernel.
std::string sandboxOnOffer(const Installation& installation) {
    const fs::path bubblewrap = findBubblewrap(installation.root);
    if (fs::exists(bubblewrap) &&
        runProcess({.arguments = {bubblewrap, "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"}})
            .succeeded()) {
        return "bubblewrap";
    }
    return landlockVersion() > 0 ? "Landlock" : "";
}

} // namespace

int doctorCommand(const Installation& installation, const Options& /*options*/) {
    const Style style = Style::of(STDOUT_FILENO);
    const auto row = [](const std::string& mark, const char* subject, const std::string& text) {
        constexpr std::size_t textColumn = 19;
        fmt::print("  {}  {:<11}{}", mark, subject, paragraph(text, textColumn).substr(textColumn));
    };
    const std::string ok = style.good("ok  ");
    const std::string none = style.faint("--  ");

    row(ok, "compiler",
        fmt::format("nvcc {} ({}), with {}", installation.nvccVersion, installation.nvcc, installation.cxx));
    const std::string simulatorTrouble = troubleWith(Backend::sim, installation);
    if (simulatorTrouble.empty()) {
        row(ok, "simulator", fmt::format("ran a test kernel, as the GPU {}", device::defaultProfile().name));
    } else {
        row(style.bad("FAIL"), "simulator",
            "A test kernel failed. Try make clean, then make doctor.\n" + simulatorTrouble);
    }

    const GpuSearch search = findGpu(installation);
    const bool hasDriver = !search.driverVersion.empty();
    row(hasDriver ? ok : none, "driver", hasDriver ? "runs programs up to CUDA " + search.driverVersion : "none found");
    std::string gpuTrouble;
    if (search.gpu) {
        gpuTrouble = troubleWith(Backend::gpu, installation);
        const std::string name = fmt::format("{}, compute capability {}.{}", search.gpu->name,
                                             search.gpu->capability / 10, search.gpu->capability % 10);
        row(gpuTrouble.empty() ? ok : style.bad("FAIL"), "GPU",
            name + (gpuTrouble.empty() ? ", ran a test kernel"
                                       : ": a test kernel failed. BACKEND=sim avoids it.\n" + gpuTrouble));
    } else if (search.problem.empty()) {
        row(none, "GPU", "none found, and none needed: the simulator runs every lesson");
    } else {
        row(style.caution("note"), "GPU", search.problem + " Until then, the simulator runs every lesson.");
    }
    const std::string sandbox = sandboxOnOffer(installation);
    row(sandbox.empty() ? none : ok, "sandbox",
        sandbox.empty()
            ? "neither bubblewrap nor Landlock works here. Only make grade needs one: see docs/confinement.md"
            : sandbox + " can confine a class's submissions. run and check have limits, but no confinement");
    return simulatorTrouble.empty() && gpuTrouble.empty() ? 0 : 1;
}

} // namespace warpwise
