// What the grader asks of the simulator's engine. It travels in the engine's environment, which the program never sees.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>

namespace warpwise {

/// The engine exits with this after a finding with which the program cannot go on.
constexpr int stoppedStatus = 70;

constexpr int mostGpus = 8;

struct EngineSettings {
    int logDescriptor = -1;
    std::string gpu{};              ///< The name of a profile.
    int gpus = 1;                   ///< How many of them the machine has.
    std::string program{};          ///< Whose debug information has the host's lines, if a wrapper starts it.
    std::string programName{};      ///< Its argv[0], where that is not its path.
    std::string preload{};          ///< The program's LD_PRELOAD.
    bool servesChildOnly = false;   ///< A CUDA program that the child starts gets an engine of its own.
    std::string ptxPath{};          ///< Device code to load in place of the program's: a line for each file.
    std::string resourcesPath{};    ///< What `ptxas -v` printed of the optimised kernels.
    std::string optimisedPtxPath{}; ///< Their code, for the times that events show.
    bool countsCosts = false;       ///< And reports only what ends the run. For the optimised build.
    bool profiles = false;          ///< With countsCosts: estimates each launch in place of that, and may skip blocks.
    bool traces = false;            ///< Runs the -G code unsimplified, for `make see`.
    bool recordsWriters = false;    ///< Of each byte, which takes time and memory.
    bool trustsLibraries = true;    ///< Leaves the lines of CUB and Thrust unchecked.

    /// Alters all that kernels store in global memory. Output that stays the same did not come from them.
    bool perturbsResults = false;
    /// With perturbsResults: leaves alone what a kernel only copied.
    bool sparesCopyKernels = false;
    /// Tensor cores add nothing to their sums. Results that stay the same did not come from them.
    bool dropsProducts = false;
    /// Alters each copy to the host of at least this many bytes, until a trial's function returns.
    std::uint64_t perturbsCopiesFrom = UINT64_MAX;

    // Only an exercise has budgets of steps.
    double stepScale = 1;                 ///< Multiplies the one that ends an endless kernel.
    std::uint64_t mostSteps = UINT64_MAX; ///< For all kernels and copies together.
    std::uint64_t orderSeed = 0;          ///< Other than 0, shuffles the warps of each block.

    // A trial may choose these, to find out an answer that is right on one device alone.
    int multiprocessors = 0;
    int threadsPerMultiprocessor = 0;
    bool runsBackwards = false; ///< The last block and the last warp first, taking turns at each atomic.

    unsigned cores = 0;              ///< For the workers of a long launch, if any. No result depends on it.
    bool spreadsEveryLaunch = false; ///< Short ones too, for tests.

    bool isGraded() const { return mostSteps != UINT64_MAX; }

    static void forEachVariable(auto& s, auto visit) {
        visit("WARPWISE_LOG_DESCRIPTOR", s.logDescriptor);
        visit("WARPWISE_GPU", s.gpu);
        visit("WARPWISE_GPUS", s.gpus);
        visit("WARPWISE_PROGRAM", s.program);
        visit("WARPWISE_PROGRAM_NAME", s.programName);
        visit("WARPWISE_PRELOAD", s.preload);
        visit("WARPWISE_CHILD_ONLY", s.servesChildOnly);
        visit("WARPWISE_PTX", s.ptxPath);
        visit("WARPWISE_RESOURCES", s.resourcesPath);
        visit("WARPWISE_COST", s.countsCosts);
        visit("WARPWISE_PROFILE", s.profiles);
        visit("WARPWISE_OPTIMISED_PTX", s.optimisedPtxPath);
        visit("WARPWISE_TRACE", s.traces);
        visit("WARPWISE_WRITERS", s.recordsWriters);
        visit("WARPWISE_TRUST_LIBRARIES", s.trustsLibraries);
        visit("WARPWISE_PERTURB_RESULTS", s.perturbsResults);
        visit("WARPWISE_SPARE_COPY_KERNELS", s.sparesCopyKernels);
        visit("WARPWISE_DROP_PRODUCTS", s.dropsProducts);
        visit("WARPWISE_PERTURB_COPIES", s.perturbsCopiesFrom);
        visit("WARPWISE_STEP_SCALE", s.stepScale);
        visit("WARPWISE_MOST_STEPS", s.mostSteps);
        visit("WARPWISE_ORDER", s.orderSeed);
        visit("WARPWISE_SMS", s.multiprocessors);
        visit("WARPWISE_SM_THREADS", s.threadsPerMultiprocessor);
        visit("WARPWISE_BACKWARDS", s.runsBackwards);
        visit("WARPWISE_CORES", s.cores);
        visit("WARPWISE_SPREAD", s.spreadsEveryLaunch);
    }

    void addTo(auto& environment) const {
        forEachVariable(*this, [&](const char* name, const auto& value) {
            std::ostringstream text;
            text << value;
            environment[name] = text.str();
        });
    }

    /// Removes the variables too.
    static EngineSettings takeFromEnvironment() {
        EngineSettings settings;
        forEachVariable(settings, []<class T>(const char* name, T& value) {
            const char* text = std::getenv(name);
            if (text == nullptr) return;
            if constexpr (std::is_same_v<T, std::string>) value = text;
            else std::istringstream(text) >> value;
            unsetenv(name);
        });
        return settings;
    }
};

} // namespace warpwise
