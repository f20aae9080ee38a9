#include "grader/compiler.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <utility>

#include "grader/diagnostics.h"
#include "grader/passes.h"
#include "grader/settings.h"
#include "simulator/device/occupancy.h"

namespace warpwise {
namespace {

/// CUDA 12's ptxas lets more static shared memory pass than 13's does. Grading must not depend on the toolkit.
Outcome holdToSharedLimit(Outcome ptxas, const device::Profile& gpu) {
    const unsigned limit = gpu[device::Attribute::sharedBytesPerBlock];
    for (const auto& [kernel, resources] : device::readResources(ptxas.succeeded() ? ptxas.err : "")) {
        if (resources.staticSharedBytes <= limit) continue;
        ptxas.exitCode = 1;
        ptxas.err = fmt::format("ptxas error   : A kernel uses too much shared data ({} bytes, {} max)",
                                resources.staticSharedBytes, limit);
    }
    return ptxas;
}

/// Optimised code keeps in registers what unoptimised code has on its stack.
bool mayRunShortOfResources(const std::string& unoptimised, const device::Profile& gpu) {
    const bool mayRecurse = contains(unoptimised, "cannot be statically determined");
    return mayRecurse || std::ranges::any_of(device::readResources(unoptimised), [&](const auto& kernel) {
               const unsigned registers = kernel.second.registers + kernel.second.stackBytes / 4;
               return device::largestBlock(gpu, registers) < gpu[device::Attribute::threadsPerBlock];
           });
}

/// The host's code finds kernels and variables by name, and names that are local to the file hold the module's id.
bool namesAgree(const Build& device, const Build& host) {
    const std::string ptx = readFile(device.intermediate(".ptx"));
    const bool hasLocalNames = contains(ptx, "_INTERNAL_") || contains(ptx, "_GLOBAL__N_");
    return !hasLocalNames || contains(ptx, trim(readFile(host.intermediate(".module_id"))));
}

std::string stubsFor(const std::vector<std::string>& names) {
    std::string text = "extern \"C\" void warpwiseUnsupported(const char* name);\n";
    for (const std::string& name : names)
        text += fmt::format("extern \"C\" void {0}() {{ warpwiseUnsupported(\"{0}\"); }}\n", name);
    return text;
}

/// The files that are made on the way from each source need a folder of their own.
fs::path outputOf(std::size_t file, const fs::path& first) {
    return file == 0 ? first : first.parent_path() / std::to_string(file) / first.filename();
}

} // namespace

fs::path Build::intermediate(const std::string& extension) const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == extension) return entry.path();
    }
    throw std::runtime_error("nvcc left no " + extension + " file.");
}

std::vector<std::string> Build::ptxFiles() const {
    std::vector<std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".ptx") files.push_back(entry.path());
    }
    if (files.empty()) throw std::runtime_error("nvcc left no .ptx file.");
    std::ranges::sort(files);
    return files;
}

fs::path resourcesFileOf(const Submission& submission) {
    return submission.scratch() / "resources.txt";
}

fs::path optimisedPtxOf(const Submission& submission) {
    return submission.scratch() / "optimised.ptx";
}

Compiler::Compiler(const Installation& installation, const Submission& submission, const Settings& settings)
    : installation_(installation),
      submission_(submission),
      tools_(installation, submission, limitsForCompilers(settings)),
      userFlags_(settings.nvccFlags),
      simulatorFlags_(sortForSimulator(userFlags_)),
      simulated_(simulatedGpu(settings)),
      profiles_(settings.profiles) {
    // A run path, like a path for nvcc, cannot hold every character that a checkout's can.
    fs::create_directory_symlink(installation.build / "lib", submission.scratch() / "lib");
    fs::create_directory_symlink(installation.cudaLib, submission.scratch() / "cuda-lib");
}

void Compiler::start(Target target) {
    if (builds_.contains(target)) return;
    if (target == Target::costs && !profiles_ && !mayDifferWhenOptimised()) {
        start(Target::findings);
        builds_[target] = std::async(std::launch::async, &Compiler::makeCosts, this, builds_.at(Target::findings));
    } else {
        builds_[target] = std::async(std::launch::async, &Compiler::make, this, target);
    }
}

const Build& Compiler::build(Target target) {
    start(target);
    return builds_.at(target).get();
}

Arguments Compiler::flagsFor(Target target) const {
    if (target == Target::gpu) return {"-lineinfo"};
    return flagsForSimulator(simulated_, target == Target::findings ? "-G" : "-lineinfo");
}

Build Compiler::emptyBuild(Target target, const char* folder) const {
    fs::create_directory(submission_.scratch() / folder);
    return {target, submission_.scratch() / folder, installation_.build / "bin/warpwise-engine"};
}

Build Compiler::make(Target target) const {
    Build build = emptyBuild(target, std::array{"findings", "costs", "gpu"}[static_cast<int>(target)]);
    const bool needsOptimiser = mayDifferWhenOptimised() || asksAboutResources();

    // Only ptxas refuses some things that no GPU could run, such as 80 KB of static shared memory.
    std::future<Outcome> assembly;
    if (profiles_ ? target == Target::costs : target == Target::findings && needsOptimiser)
        assembly = std::async(std::launch::async, &Compiler::assembleOptimised, this);

    const Outcome compiled = compile(flagsFor(target) + Arguments{"-c"}, build.object(), target);
    if (target == Target::findings && !needsOptimiser && compiled.succeeded())
        assembly = std::async(std::launch::async, &Compiler::assembleUnoptimised, this, std::cref(build));
    const Outcome linked = compiled.succeeded() ? linkProgram(build) : Outcome{};
    const Outcome assembled = assembly.valid() ? assembly.get() : Outcome{};

    for (const Outcome* stage : {&compiled, &assembled, &linked}) {
        if (stage->succeeded()) continue;
        build.problems = explainFailure(*stage, submission_);
        const bool refused = stage != &linked && stage->exceeded == Exceeded::nothing;
        if (const auto advice = target == (profiles_ ? Target::costs : Target::findings) && refused
                                    ? newerGpuFor(*stage)
                                    : std::nullopt) {
            build.needsNewerGpu = true;
            build.problems.resize(1);
            build.problems[0].title = "needs a newer GPU";
            build.problems[0].advice = *advice;
        }
        break;
    }
    if (build.problems.empty()) build.cautions = explainWarnings(compiled, submission_);
    if (build.cautions.empty()) build.warnings = submission_.inOwnTerms(compiled.err);
    return build;
}

/// Which GPU the source needs, in words, if that is why it was refused.
std::optional<std::string> Compiler::newerGpuFor(const Outcome& refusal) const {
    const device::Profile& newest = device::profiles().back();
    if (simulated_.architecture() == newest.architecture()) {
        if (!contains(refusal.err, "not supported on .target") && !contains(refusal.err, "requires .target"))
            return std::nullopt;
        return fmt::format("The newest GPU that the simulator has is the {}, and this is not for that one.",
                           newest.name);
    }
    if (!assembleFor(newest).succeeded()) return std::nullopt;
    for (const device::Profile& gpu : device::profiles()) {
        if (gpu.architecture() < simulated_.architecture() || (&gpu != &newest && !assembleFor(gpu).succeeded()))
            continue;
        if (&gpu == &simulated_) break;
        return fmt::format("The simulated GPU is the {}. This needs compute capability {}.{}, which GPU={} has.",
                           simulated_.name, gpu[device::Attribute::major], gpu[device::Attribute::minor], gpu.name);
    }
    return std::nullopt;
}

Build Compiler::makeCosts(const std::shared_future<Build>& findings) const {
    Build build = emptyBuild(Target::costs, "device-costs");
    const Outcome compiled =
        compile({flagsFor(Target::costs).front(), "-lineinfo", "-ptx"}, build.folder / "program.ptx", Target::costs);

    const Build& host = findings.get();
    build.hostFolder = host.folder;
    build.problems = host.problems;
    if (!build.problems.empty()) return build;
    return compiled.succeeded() && namesAgree(build, host) ? build : make(Target::costs);
}

/// Inlining can repeat an asm statement's label, and one macro tells the two builds apart. Flags and the student's
/// own headers could bring either.
bool Compiler::mayDifferWhenOptimised() const {
    const std::string text = replaceAll(submission_.text(), "#include \"check.h\"", "");
    const auto includesOwnHeader = [](const std::string& line) {
        return contains(line, "include") && !contains(line, "<");
    };
    return !userFlags_.empty() || submission_.fileCount() > 1 || contains(text, "asm") ||
           contains(text, "__CUDACC_DEBUG__") || std::ranges::any_of(linesOf(text), includesOwnHeader);
}

bool Compiler::asksAboutResources() const {
    return std::ranges::any_of(std::array{"cudaFuncGetAttributes", "cudaOccupancy", "Cooperative", "ElapsedTime"},
                               [&](const char* name) { return contains(submission_.text(), name); });
}

/// What ptxas accepts unoptimised it accepts optimised, so a second pass over the source is mostly spared.
Outcome Compiler::assembleUnoptimised(const Build& build) const {
    const fs::path ptxas = fs::path(installation_.nvcc).replace_filename("ptxas");
    if (!fs::exists(ptxas)) return assembleOptimised();
    const Arguments command = {ptxas,
                               fmt::format("-arch=sm_{}", simulated_.target),
                               "-O0",
                               "-v",
                               build.intermediate(".ptx"),
                               "-o",
                               build.folder / "unoptimised.cubin"};
    const Outcome outcome = holdToSharedLimit(tools_.runOrRecall(command, {}), simulated_);
    return outcome.succeeded() && !mayRunShortOfResources(outcome.err, simulated_) ? outcome : assembleOptimised();
}

Outcome Compiler::assembleOptimised() const {
    Outcome outcome = assembleFor(simulated_);
    if (!outcome.succeeded()) return outcome;
    writeFile(resourcesFileOf(submission_), outcome.err);
    const Build assembled{Target::costs, submission_.scratch() / fmt::format("sm_{}", simulated_.target), {}};
    if (submission_.fileCount() == 1) writeFile(optimisedPtxOf(submission_), readFile(assembled.intermediate(".ptx")));
    return outcome;
}

Outcome Compiler::assembleFor(const device::Profile& gpu) const {
    const std::string name = fmt::format("sm_{}", gpu.target);
    const fs::path folder = submission_.scratch() / name;
    fs::create_directory(folder);
    return holdToSharedLimit(
        compile({"-cubin", "-arch=" + name, "-Xptxas=-v"}, folder / "program.cubin", Target::costs), simulated_);
}

/// Compiles each source, up to the first that fails, and keeps the files that are made on the way beside the outputs.
Outcome Compiler::compile(const Arguments& flags, const fs::path& firstOutput, Target target) const {
    const bool isPlain = std::ranges::all_of(target == Target::gpu ? userFlags_ : simulatorFlags_.compile, namesNoFile);
    Outcome all;
    for (std::size_t file = 0; file < submission_.fileCount() && all.succeeded(); ++file) {
        if (submission_.copy(file).extension() != ".cu" && firstOutput.extension() != ".o") continue;
        const fs::path output = outputOf(file, firstOutput);
        const fs::path folder = output.parent_path();
        fs::create_directory(folder);
        const Arguments files = {submission_.copy(file), "-o", output, "--keep", "--keep-dir", folder};
        const Arguments command = nvccCommand(flags + submission_.includeFlags(file) + files, target);
        const std::optional<Outcome> inPasses =
            isPlain && submission_.fileCount() == 1 ? runPasses(tools_, command, folder) : std::nullopt;
        const std::string earlier = std::exchange(all, inPasses ? *inPasses : tools_.run(command)).err;
        if (all.succeeded()) all.err.insert(0, earlier);
    }
    return all;
}

Arguments Compiler::compileOnly() const {
    const Build build = emptyBuild(Target::findings, "objects");
    const Outcome outcome = compile(flagsFor(build.target) + Arguments{"-c"}, build.object(), build.target);
    return outcome.succeeded() ? objectsOf(build) : Arguments{};
}

Arguments Compiler::objectsOf(const Build& build) const {
    Arguments objects;
    for (std::size_t file = 0; file < submission_.fileCount(); ++file)
        objects.push_back(outputOf(file, build.object()));
    return objects;
}

Outcome Compiler::linkProgram(const Build& build) const {
    Arguments objects = objectsOf(build);
    if (build.target != Target::gpu && linksDeviceCode(simulatorFlags_.compile)) {
        const fs::path linked = build.folder / "device-link.o";
        const Arguments files = objects + Arguments{"-dlink", "-cudadevrt=none", "-o", linked};
        if (Outcome outcome = tools_.run(nvccCommand(flagsFor(build.target) + files, build.target));
            !outcome.succeeded())
            return outcome;
        objects.push_back(linked);
    }
    return link(build, objects + submission_.objects(), build.program());
}

Arguments Compiler::nvccCommand(Arguments arguments, Target target) const {
    if (target == Target::gpu && !namesArchitecture(userFlags_)) arguments.push_back(gpuFlag_);
    return Arguments{installation_.nvcc, "-ccbin", installation_.cxx, "-Wno-deprecated-gpu-targets"} + arguments +
           (target == Target::gpu ? userFlags_ : simulatorFlags_.compile);
}

Outcome Compiler::link(const Build& build, const Arguments& inputs, const fs::path& program) const {
    if (build.target != Target::gpu) return linkForSimulator(inputs, program);
    const std::string libraries = submission_.scratch() / "cuda-lib";
    return tools_.run(nvccCommand(
        inputs + Arguments{"-o", program, "-L" + libraries, "-Xlinker", "-rpath=" + libraries}, Target::gpu));
}

Outcome Compiler::linkForSimulator(Arguments inputs, const fs::path& program) const {
    const std::string libraries = submission_.scratch() / "lib";
    // A program that is kept will run in another scratch folder.
    const std::string runPath = tools_.caches() ? "$ORIGIN/../lib" : libraries;
    const auto attempt = [&](const Arguments& linker = {}) {
        const Arguments command =
            Arguments{installation_.cxx, "-o", program} + linker + inputs + simulatorFlags_.link +
            Arguments{"-L" + libraries, "-Wl,-rpath," + runPath, "-lwarpwise_sim", "-pthread", "-ldl"};
        Outcome linked = simulatorFlags_.link.empty()
                             ? tools_.runOrRecall(command, {program}, {libraries + "/libwarpwise_sim.so"})
                             : tools_.run(command);
        // A confined linker may not change a file's mode.
        if (linked.succeeded()) fs::permissions(program, fs::perms::owner_exec, fs::perm_options::add);
        return linked;
    };
    // gold takes a third of the time. Not every machine has it, and failures are explained from the usual linker's
    // words.
    Outcome outcome = attempt({"-fuse-ld=gold"});
    if (outcome.succeeded()) return outcome;
    outcome = attempt();
    if (contains(outcome.err, "-lwarpwise_sim")) {
        const fs::path simulator = installation_.build / "lib/libwarpwise_sim.so";
        throw std::runtime_error(fs::exists(simulator) ? "The linker cannot read " + simulator.string() + "."
                                                       : "The simulator is not built. Run make sim.");
    }

    // A function that the simulator lacks matters only if the program reaches it.
    std::vector<std::string> missing = undefinedNames(outcome.err);
    std::erase_if(missing, [](const std::string& name) { return !isVendorFunction(name); });
    if (missing.empty()) return outcome;
    inputs.push_back(compileGlue(program.string() + "-stubs.cpp", stubsFor(missing)));
    return attempt();
}

fs::path Compiler::compileGlue(const fs::path& source, const std::string& text) const {
    fs::path object = fs::path(source).replace_extension(".o");
    writeFile(source, text);
    const Outcome outcome = tools_.runOrRecall({installation_.cxx, "-fPIC", "-c", source, "-o", object}, {object});
    if (!outcome.succeeded()) throw std::runtime_error("The grader's own code did not compile: " + outcome.err);
    return object;
}

} // namespace warpwise
