#include "grader/lab_program.h"

#include <algorithm>

#include "base/source_text.h"
#include "grader/given_objects.h"
#include "grader/source_set.h"

namespace warpwise {
namespace {

SourceTree treeOf(const Installation& installation, const Exercise& exercise, const fs::path& file,
                  const Settings& settings) {
    const bool isConfined = settings.confinement.level != Level::none;
    const Lab& lab = exercise.lab.value();
    const fs::path home = fs::absolute(file).parent_path();
    const auto mayRead = [&](const fs::path& included) { return !isConfined || liesIn(included, home); };
    SourceTree tree{{}, lab.sources, lab.includeFolders, {}, ""};
    for (const std::string& name : exercise.studentsFiles()) {
        fs::path own = name == exercise.file.filename() ? file : home / name;
        if (!fs::is_regular_file(own)) own = exercise.skeleton.parent_path() / name;
        const SourceSet set = gatherSources(own, readFile(own), installation.root / "common", mayRead);
        tree.files[name] = set.source;
        for (const auto& [path, text] : set.included) tree.files.emplace(path, text);
    }
    for (const std::string& name : lab.given) tree.files.erase(name);
    for (const auto& [name, text] : tree.files) tree.untrusted += text + "\n";
    for (const std::string& name : lab.given) tree.files[name] = sourceText(readFile(lab.folder / name));
    takeGivenObjects(tree, installation, exercise, settings);
    return tree;
}

Settings withFlagsOf(const Lab& lab, Settings settings) {
    settings.nvccFlags = lab.flags;
    return settings;
}

} // namespace

LabProgram::LabProgram(const Installation& installation, const Exercise& exercise, const fs::path& file,
                       const Settings& settings)
    : lab_(exercise.lab.value()),
      settings_(withFlagsOf(lab_, settings)),
      submission_(installation, treeOf(installation, exercise, file, settings_), settings.confinement),
      compiler_(installation, submission_, settings_) {}

Job LabProgram::jobFor(const LabCase& one, Target target, Instrumentation instrumentation) {
    const Build& built = build(target);
    Job job{Arguments{built.program()} + one.arguments, built, allowanceForCheck(settings_), instrumentation};
    job.hasFixedDate = true;
    if (fs::exists(one.input())) job.input = one.input();
    job.dataFiles = one.dataFiles(lab_);
    return job;
}

std::string LabProgram::printedBeforeKernels(const LabCase& one) {
    Job job = jobFor(one, Target::findings, Instrumentation::none);
    job.allowance.steps = 1;
    const Execution execution = execute(job, submission_, settings_.console);
    return execution.wasCutShort() ? execution.outcome.out : "";
}

Execution LabProgram::run(const LabCase& one, Target target, Instrumentation instrumentation) {
    Execution execution = execute(jobFor(one, target, instrumentation), submission_, settings_.console);
    std::erase_if(execution.findings,
                  [&](const Finding& finding) { return std::ranges::count(lab_.allows, nameOf(finding.kind)) > 0; });
    for (Finding& finding : execution.findings) finding.trial = one.title();
    return execution;
}

} // namespace warpwise
