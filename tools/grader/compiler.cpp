#include "grader/compiler.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "grader/diagnostics.h"
#include "grader/settings.h"

namespace warpwise {
namespace {

struct Recipe {
    const char* folder;
    Arguments flags;
};

const std::map<Target, Recipe> recipes = {
    {Target::findings, {"findings", {"-arch=compute_75", "-code=compute_75", "-no-compress", "-G", "-g"}}},
    {Target::costs, {"costs", {"-arch=compute_75", "-code=compute_75", "-no-compress", "-lineinfo", "-g"}}},
    {Target::gpu, {"gpu", {"-lineinfo"}}},
};

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// CUDA 12's ptxas lets more static shared memory pass than 13's does. Grading must not depend on the toolkit.
Outcome holdToSharedLimit(Outcome ptxas) {
    constexpr long limit = 48 * 1024;
    for (const std::string& line : linesOf(ptxas.err)) {
        const std::size_t end = line.find(" bytes smem");
        if (!ptxas.succeeded() || !line.starts_with("ptxas info") || end == std::string::npos) continue;
        const long bytes = std::stol(line.substr(line.rfind(' ', end - 1)));
        if (bytes <= limit) continue;
        ptxas.exitCode = 1;
        ptxas.err = fmt::format("ptxas error   : A kernel uses too much shared data ({} bytes, {} max)", bytes, limit);
    }
    return ptxas;
}

std::string stubsFor(const std::vector<std::string>& names) {
    std::string text = "extern \"C\" void warpwiseUnsupported(const char* name);\n";
    for (const std::string& name : names) {
        text += fmt::format("extern \"C\" void {0}() {{ warpwiseUnsupported(\"{0}\"); }}\n", name);
    }
    return text;
}

} // namespace

fs::path Build::intermediate(const std::string& extension) const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == extension) return entry.path();
    }
    throw std::runtime_error("nvcc left no " + extension + " file.");
}

Compiler::Compiler(const Installation& installation, const Submission& submission, Arguments userFlags)
    : installation_(installation),
      submission_(submission),
      userFlags_(std::move(userFlags)),
      simulatorFlags_(sortForSimulator(userFlags_)) {
    // A run path, like a path for nvcc, cannot hold every character that a checkout's can.
    fs::create_directory_symlink(installation.build / "lib", submission.scratch() / "lib");
    fs::create_directory_symlink(installation.cudaLib, submission.scratch() / "cuda-lib");
}

void Compiler::start(Target target) {
    if (!builds_.contains(target)) builds_[target] = std::async(std::launch::async, &Compiler::make, this, target);
}

const Build& Compiler::build(Target target) {
    start(target);
    return builds_.at(target).get();
}

Build Compiler::make(Target target) const {
    Build build{target, submission_.scratch() / recipes.at(target).folder};
    fs::create_directory(build.folder);

    // Only ptxas refuses some things that no GPU could run, such as 80 KB of static shared memory.
    std::future<Outcome> assembly;
    if (target == Target::findings) assembly = std::async(std::launch::async, &Compiler::assembleFor, this, "sm_75");

    const Outcome compiled =
        runNvcc(recipes.at(target).flags + submission_.includeFlags() +
                    Arguments{"-c", submission_.copy(), "-o", build.object(), "--keep", "--keep-dir", build.folder},
                target);
    const Outcome linked = compiled.succeeded() ? link(build, {build.object()}, build.program()) : Outcome{};
    const Outcome assembled = assembly.valid() ? assembly.get() : Outcome{};

    for (const Outcome* stage : {&compiled, &assembled, &linked}) {
        if (stage->succeeded()) continue;
        build.problems = explainFailure(*stage, submission_);
        const bool refused = !assembled.succeeded() && assembled.exceeded == Exceeded::nothing;
        build.needsNewerGpu = refused && assembleFor("sm_90").succeeded();
        break;
    }
    if (build.needsNewerGpu) {
        build.problems.resize(1);
        build.problems[0].title = "needs a newer GPU";
        build.problems[0].advice =
            "This compiles for newer GPUs, but the simulator and the exercises have compute capability 7.5. Can you "
            "do it with what 7.5 has?";
    }
    build.warnings = submission_.inOwnTerms(compiled.err);
    return build;
}

Outcome Compiler::assembleFor(const std::string& architecture) const {
    const fs::path output = submission_.scratch() / (architecture + ".cubin");
    const Arguments flags = {"-cubin", "-arch=" + architecture, "-Xptxas=-v", submission_.copy(), "-o", output};
    return holdToSharedLimit(runNvcc(submission_.includeFlags() + flags, Target::costs));
}

Outcome Compiler::runNvcc(Arguments arguments, Target target) const {
    if (target == Target::gpu && !namesArchitecture(userFlags_)) arguments.push_back(gpuFlag_);
    return runTool(Arguments{installation_.nvcc, "-ccbin", installation_.cxx, "-Wno-deprecated-gpu-targets"} +
                   arguments + (target == Target::gpu ? userFlags_ : simulatorFlags_.compile));
}

Outcome Compiler::link(const Build& build, const Arguments& inputs, const fs::path& program) const {
    if (build.target != Target::gpu) return linkForSimulator(inputs, program);
    const std::string libraries = submission_.scratch() / "cuda-lib";
    return runNvcc(inputs + Arguments{"-o", program, "-L" + libraries, "-Xlinker", "-rpath=" + libraries}, Target::gpu);
}

Outcome Compiler::linkForSimulator(Arguments inputs, const fs::path& program) const {
    const std::string libraries = submission_.scratch() / "lib";
    const auto attempt = [&] {
        return runTool(Arguments{installation_.cxx, "-o", program} + inputs + simulatorFlags_.link +
                       Arguments{"-L" + libraries, "-Wl,-rpath," + libraries, "-lwarpwise_sim", "-pthread", "-ldl"});
    };
    Outcome outcome = attempt();
    if (contains(outcome.err, "-lwarpwise_sim")) throw std::runtime_error("The simulator is not built. Run make sim.");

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
    const Outcome outcome = runTool({installation_.cxx, "-fPIC", "-c", source, "-o", object});
    if (!outcome.succeeded()) throw std::runtime_error("The grader's own code did not compile: " + outcome.err);
    return object;
}

Outcome Compiler::runTool(const Arguments& arguments) const {
    return runProcess({.arguments = arguments,
                       .environment = {{"LC_ALL", "C"},
                                       {"TMPDIR", submission_.scratch().path()},
                                       {"NVCC_PREPEND_FLAGS", std::nullopt},
                                       {"NVCC_APPEND_FLAGS", std::nullopt}},
                       .limits = limitsForCompilers()});
}

} // namespace warpwise
