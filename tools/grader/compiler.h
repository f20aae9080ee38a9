// Builds a submission for the simulator or a GPU. Each build happens once, and builds run side by side.
#pragma once

#include <future>
#include <map>
#include <string>
#include <vector>

#include "grader/gpu.h"
#include "grader/nvcc_flags.h"
#include "grader/settings.h"
#include "grader/toolbox.h"
#include "simulator/device/profile.h"

namespace warpwise {

enum class Target {
    findings, ///< -G, for the simulator: it keeps every access and branch of the source.
    costs,    ///< Optimised, for the simulator: it is what a GPU would run.
    gpu,
};

struct Build {
    Target target;
    fs::path folder;
    fs::path engine; ///< Of the simulator.
    /// Costs need only other device code, which the simulator can load in place of the program's own.
    fs::path hostFolder = folder;
    std::vector<Finding> problems{};
    bool needsNewerGpu = false;
    std::vector<Finding> cautions{}; ///< The compiler's warnings that point to a mistake.
    std::string warnings{};          ///< All that it said, if none does.

    bool borrowsHostCode() const { return hostFolder != folder; }
    fs::path object() const { return hostFolder / "program.o"; }
    fs::path program() const { return hostFolder / "program"; }

    /// One of the files that nvcc makes on the way, such as ".ptx".
    fs::path intermediate(const std::string& extension) const;
    /// The PTX of each source that has any.
    std::vector<std::string> ptxFiles() const;
};

/// What ptxas said of the optimised kernels, once Target::findings is built. It is there only if that could matter.
fs::path resourcesFileOf(const Submission& submission);
/// Their code, likewise, for a program of one file.
fs::path optimisedPtxOf(const Submission& submission);

class Compiler {
public:
    Compiler(const Installation& installation, const Submission& submission, const Settings& settings);

    /// Target::gpu needs this first.
    void useGpu(const Gpu& gpu) { gpuFlag_ = gpu.architectureFlag; }

    void start(Target target);
    const Build& build(Target target);

    /// Links objects and archives with the build's CUDA runtime.
    Outcome link(const Build& build, const Arguments& inputs, const fs::path& program) const;
    Arguments objectsOf(const Build& build) const;
    /// An object for each source, as for Target::findings. None if one does not compile.
    Arguments compileOnly() const;

    /// Compiles a small source of the grader's own into an object beside it.
    fs::path compileGlue(const fs::path& source, const std::string& text) const;

    const Toolbox& tools() const { return tools_; }
    const Installation& installation() const { return installation_; }
    const Submission& submission() const { return submission_; }

private:
    Build make(Target target) const;
    Build makeCosts(const std::shared_future<Build>& findings) const;
    bool asksAboutResources() const;
    Outcome assembleUnoptimised(const Build& build) const;
    bool mayDifferWhenOptimised() const;
    Arguments nvccCommand(Arguments arguments, Target target) const;
    Outcome compile(const Arguments& flags, const fs::path& firstOutput, Target target) const;
    Outcome linkProgram(const Build& build) const;
    Outcome assembleFor(const device::Profile& gpu) const;
    std::optional<std::string> newerGpuFor(const Outcome& refusal) const;
    Outcome assembleOptimised() const;
    Arguments flagsFor(Target target) const;
    Build emptyBuild(Target target, const char* folder) const;
    Outcome linkForSimulator(Arguments inputs, const fs::path& program) const;

    const Installation& installation_;
    const Submission& submission_;
    Toolbox tools_;
    Arguments userFlags_;
    SimulatorFlags simulatorFlags_;
    const device::Profile& simulated_;
    bool profiles_; ///< Then Target::costs is built alone.
    std::string gpuFlag_;
    std::map<Target, std::shared_future<Build>> builds_; // Last, so that its threads end before the rest goes.
};

} // namespace warpwise
