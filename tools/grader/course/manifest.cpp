#include "grader/course/manifest.h"

#include <algorithm>
#include <stdexcept>

#include "base/shell_words.h"
#include "base/toml_table.h"
#include "grader/course/vocabulary.h"
#include "report/finding.h"

namespace warpwise {
namespace {

ExpectedOutput outputOf(const Table& table) {
    const auto tolerance = table.find<double>("tolerance");
    if (tolerance && !(*tolerance >= 0 && *tolerance < 1)) table.reject("tolerance", "must be from 0 up to 1");
    try {
        return {readFile(table.existingFile("file")), tolerance};
    } catch (const std::invalid_argument& problem) {
        table.reject("file", std::string("has a mistake: ") + problem.what());
    }
}

Variant variantOf(const Table& table) {
    Variant variant;
    variant.shows = table.list<std::string>("shows");
    for (const std::string& kind : variant.shows) {
        if (!findingKindNamed(kind)) table.reject("shows", "has \"" + kind + "\", which is no kind of finding");
    }
    variant.exitCode = table.find<int>("exit_code").value_or(0);
    const bool mayNotEnd = std::ranges::count(variant.shows, "hang") + std::ranges::count(variant.shows, "limit") +
                               std::ranges::count(variant.shows, "barrier-divergence") >
                           0;
    variant.runsOnGpu = table.find<bool>("gpu").value_or(true) && !mayNotEnd;
    if (const auto output = table.table("output", {"file", "tolerance"})) variant.output = outputOf(*output);
    return variant;
}

Requirement requirementOf(const Table& table) {
    Requirement requirement{
        .that = table.need<std::string>("that"),
        .count = table.need<std::string>("count"),
        .kernel = table.find<std::string>("kernel").value_or(""),
        .atLeast = table.find<long long>("at_least"),
        .atMost = table.find<long long>("at_most"),
        .advice = table.need<std::string>("advice"),
    };
    if (!isCount(requirement.count)) table.reject("count", "is none of the counts in docs/authoring.md");
    if (!requirement.kernel.empty() && !isCountOfLaunches(requirement.count)) {
        table.reject("kernel", "cannot narrow " + requirement.count);
    }
    if (!requirement.atLeast && !requirement.atMost) table.reject("at_least", "or at_most is missing");
    if (requirement.atLeast && requirement.atMost && *requirement.atLeast > *requirement.atMost) {
        table.reject("at_least", "is above at_most");
    }
    return requirement;
}

} // namespace

Lesson loadLesson(const fs::path& folder) {
    const fs::path file = folder / "lesson.toml";
    const toml::table document = parseToml(file, "manifests");
    const Table table(document, file,
                      {"format", "title", "program", "managed_memory", "compute_capability", "shows", "exit_code",
                       "gpu", "output", "variants", "files"});

    Lesson lesson{.title = table.need<std::string>("title"),
                  .program = table.existingFile("program"),
                  .usesManagedMemory = table.find<bool>("managed_memory").value_or(false),
                  .computeCapability = table.find<int>("compute_capability").value_or(0),
                  .variants = {variantOf(table)}};
    if (!lesson.variants[0].output) table.reject("output", "is missing");
    for (const Table& entry : table.tables("variants", {"name", "flags", "shows", "exit_code", "gpu", "output"})) {
        Variant variant = variantOf(entry);
        variant.name = entry.need<std::string>("name");
        variant.flags = shellWords(entry.need<std::string>("flags"));
        for (const Variant& earlier : lesson.variants) {
            if (earlier.name == variant.name) entry.reject("name", "is empty or used twice");
            if (earlier.flags == variant.flags) entry.reject("flags", "is empty or the same as another variant's");
        }
        lesson.variants.push_back(std::move(variant));
    }
    return lesson;
}

std::vector<std::string> Exercise::studentsFiles() const {
    std::vector<std::string> names = {file.filename()};
    if (lab) names.insert(names.end(), lab->moreFiles.begin(), lab->moreFiles.end());
    return names;
}

Exercise loadExercise(const fs::path& folder) {
    const fs::path file = folder / "exercise.toml";
    const toml::table document = parseToml(file, "manifests");
    const Table table(
        document, file,
        {"format", "file", "functions", "kernels_do_the_work", "method_uses", "output", "require", "files", "lab"});

    Exercise exercise;
    exercise.file = folder / table.need<std::string>("file"); // A student may have deleted it.
    exercise.skeleton = folder / ".skeleton" / exercise.file.filename();
    if (!fs::is_regular_file(exercise.skeleton)) table.reject("file", "needs an untouched copy in .skeleton/");

    for (const std::string& text : table.list<std::string>("functions")) {
        try {
            exercise.functions.push_back(parseSignature(text));
        } catch (const std::invalid_argument& problem) {
            table.reject("functions", "has \"" + text + "\": " + problem.what());
        }
    }
    exercise.methodUses = table.list<std::string>("method_uses");
    for (const std::string& feature : exercise.methodUses) {
        if (ptxSignsOf(feature).empty() && !feature.starts_with("cuda"))
            table.reject("method_uses", "has \"" + feature + "\", which is none of those in docs/authoring.md");
    }
    exercise.kernelsDoTheWork = table.find<bool>("kernels_do_the_work").value_or(true);
    for (const Table& entry : table.tables("require", {"that", "count", "kernel", "at_least", "at_most", "advice"})) {
        exercise.requirements.push_back(requirementOf(entry));
    }
    exercise.lab = labIn(table, folder, table.need<std::string>("file"));
    if (exercise.lab) {
        for (const char* key : {"functions", "output", "method_uses"}) {
            if (document.contains(key)) table.reject(key, "does not go with [lab], whose cases say what is expected");
        }
        return exercise;
    }

    if (fs::exists(folder / "trials.cpp")) exercise.trials = folder / "trials.cpp";
    if (exercise.functions.empty() == exercise.trials.has_value()) {
        table.reject("functions", "and trials.cpp go together, and one of them is missing");
    }

    const auto output = table.table("output", {"file", "tolerance", "lines_from_kernel"});
    if (!output) table.reject("output", "is missing");
    exercise.output = outputOf(*output);
    exercise.linesFromKernel = output->list<long long>("lines_from_kernel");
    for (const long long number : exercise.linesFromKernel) {
        if (!exercise.output->line(number)) {
            output->reject("lines_from_kernel", "has " + std::to_string(number) + ", which is no line of output");
        }
    }

    return exercise;
}

} // namespace warpwise
