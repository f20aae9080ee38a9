// Whole CUDA programs on the simulator, held to what an H100 did with them. README.md describes each folder.
#include <algorithm>
#include <regex>
#include <set>

#include "grader/run.h"
#include "support/register.h"
#include "support/workbench.h"

namespace warpwise::testing {
namespace {

Report run(const fs::path& file, Settings settings = {.backend = Backend::sim}) {
    constexpr std::string_view flags = "// FLAGS ";
    for (const std::string& line : linesOf(readFile(file))) {
        if (line.starts_with(flags))
            std::ranges::copy(split(line.substr(flags.size()), ' '), std::back_inserter(settings.nvccFlags));
    }
    return runFile(installation(), file, settings);
}

// Where the toolkits differ, NAME.cuda12.out has the older one's output.
std::string expectedOutput(fs::path file) {
    const fs::path older = fs::path(file).replace_extension(".cuda12.out");
    return readFile(
        installation().nvccVersion.starts_with("12.") && fs::exists(older) ? older : file.replace_extension(".out"));
}

void checkCorrect(const fs::path& file, const Report& report) {
    INFO(describe(report));
    CHECK(report.verdict() == Verdict::pass);
    if (!contains(readFile(file), "// MAY WARN")) CHECK(report.findings.empty());
    if (fs::exists(fs::path(file).replace_extension(".out"))) CHECK(report.out == expectedOutput(file));
}

void checkProgram(const fs::path& file) {
    REQUIRE(fs::exists(fs::path(file).replace_extension(".out")));
    checkCorrect(file, run(file));
}

void checkOutput(const fs::path& file, const Settings& settings) {
    const Report report = run(file, settings);
    INFO(describe(report));
    CHECK(report.out == expectedOutput(file));
}

void checkMistake(const fs::path& file) {
    const std::string name = file.stem();
    const std::string source = readFile(file);
    const std::vector<std::string> lines = linesOf(source);
    const Report report = run(file);
    INFO(describe(report));
    REQUIRE_FALSE(report.findings.empty());
    const Finding& first = report.findings[0];
    CHECK(nameOf(first.kind) == name.substr(0, name.find("--")));
    CHECK((first.severity == Severity::error || contains(source, "a warning is enough")));
    CHECK(std::ranges::any_of(first.locations, [&](const Location& at) {
        return fs::path(at.file).filename() == file.filename() && contains(lines.at(at.line - 1), "// FAULT");
    }));
    constexpr std::string_view says = "// SAYS ";
    for (const std::string& line : lines) {
        if (!line.starts_with(says)) continue;
        INFO(line);
        const std::regex cause(line.substr(says.size()), std::regex::icase);
        CHECK(std::regex_search(first.title + " " + first.message + " " + first.advice, cause));
    }
}

void checkCosts(const fs::path& file) {
    const std::vector<std::string> rows = linesOf(readFile(fs::path(file).replace_extension(".tsv")));
    const std::vector<std::string> names = split(rows.at(0), '\t');
    const Report report = run(file, {.backend = Backend::sim, .countsCosts = true});
    REQUIRE(report.launches.size() == rows.size() - 1);
    for (size_t row = 1; row < rows.size(); row++) {
        for (size_t column = 0; column < names.size(); column++) {
            INFO("launch " << row << ", " << names[column]);
            CHECK(report.launches[row - 1].cost.at(names[column]) == std::stoll(split(rows[row], '\t').at(column)));
        }
    }
}

// Managed memory is left to the simulator, and so is every mistake: only its repaired twin goes to a GPU.
void addGpuTest(const std::string& name, const fs::path& file, const std::vector<std::string>& flags = {}) {
    const std::string source = readFile(file);
    if (contains(source, "Managed") || contains(source, "__managed__")) return;
    addTest(name + ", on a GPU", "[gpu]", [=] { checkOutput(file, {.backend = Backend::gpu, .nvccFlags = flags}); });
}

void addFolder(const std::string& folder, const std::function<void(const std::string&, const fs::path&)>& add) {
    std::set<fs::path> files;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(installation().root / "tests/simulator" / folder, missing)) {
        if (entry.path().extension() == ".cu") files.insert(entry.path());
    }
    if (files.empty()) addTest(folder, "", [] { FAIL("The folder has no programs."); });
    for (const fs::path& file : files) add(folder + "/" + file.stem().string(), file);
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): Catch2 takes its test cases before main
const bool registered = [] {
    addFolder("programs", [](const std::string& name, const fs::path& file) {
        addTest(name, "", [=] { checkProgram(file); });
        addGpuTest(name, file);
    });
    addFolder("errors", [](const std::string& name, const fs::path& file) {
        addTest(name, "", [=] { checkOutput(file, {.backend = Backend::sim}); });
        addGpuTest(name, file);
    });
    addFolder("mistakes", [](const std::string& name, const fs::path& file) {
        addTest(name, "", [=] { checkMistake(file); });
        addTest(name + ", repaired", "",
                [=] { checkCorrect(file, run(file, {.backend = Backend::sim, .nvccFlags = {"-DFIXED"}})); });
        addGpuTest(name + ", repaired", file, {"-DFIXED"});
    });
    addFolder("cost",
              [](const std::string& name, const fs::path& file) { addTest(name, "", [=] { checkCosts(file); }); });
    return true;
}();

} // namespace
} // namespace warpwise::testing
