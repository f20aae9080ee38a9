#include "classroom/authoring/recording.h"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "classroom/spelling.h"
#include "grader/lab_results.h"
#include "grader/result_files.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

constexpr std::size_t longestLineWithATime = 500;

/// Text, then a number with the spaces before it, then text, and so on.
std::vector<std::string> piecesOfLine(const std::string& line) {
    static const std::regex number(R"(\s*(-?\d+(\.\d+)?([eE][-+]?\d+)?|\binf\b))");
    std::vector<std::string> pieces(std::sregex_token_iterator(line.begin(), line.end(), number, {-1, 0}), {});
    if (pieces.size() % 2 == 0) pieces.emplace_back();
    return pieces;
}

/// Two runs of one program may well take the same time on the simulator, which another answer will not.
bool isATime(const std::string& before, const std::string& after) {
    static const std::regex label(
        R"((\btime|timing|elapsed|took|speed ?-?up|bandwidth|throughput|flops?)\b[^,;]{0,30}$)");
    static const std::regex unit(
        R"(^\s*[(\[]?((m|u|n|µ|milli|micro|nano)?(s|secs?|seconds)|[kmgt]i?(b/s|b/sec|flops?))\b)");
    return std::regex_search(asciiLower(before), label) || std::regex_search(asciiLower(after), unit);
}

/// A line with words that comes before any kernel tells of sizes and settings, which a right answer may choose
/// otherwise.
std::string expectedLine(const std::string& first, const std::string& second, double tolerance, bool precedesKernels) {
    const bool hasWords =
        std::ranges::any_of(first, [](unsigned char c) { return std::isalpha(c) != 0 && c != 'e' && c != 'E'; });
    if (first == second && (!hasWords || first.size() > longestLineWithATime))
        return replaceAll(first, "{{", "{{text}}");
    if (std::max(first.size(), second.size()) > longestLineWithATime) return "{{text}}";
    const std::vector<std::string> a = piecesOfLine(first);
    const std::vector<std::string> b = piecesOfLine(second);
    std::string line;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const bool isNumber = i % 2 == 1;
        if (a.size() != b.size() || (!isNumber && a[i] != b[i])) return "{{text}}";
        const bool isOpen = isNumber && ((precedesKernels && hasWords) || differenceBetween(a[i], b[i], {tolerance}) ||
                                         isATime(a[i - 1], a[i + 1]));
        line += isOpen ? "{{text}}" : replaceAll(a[i], "{{", "{{text}}");
    }
    return line;
}

struct Observed {
    std::string printed;
    long long loads = 0;
    std::map<std::string, std::string> files{};
};

class Recorder {
public:
    Recorder(const Installation& installation, const Exercise& exercise, const fs::path& reference)
        : lab_(exercise.lab.value()),
          checksKernels_(exercise.kernelsDoTheWork),
          program_(installation, exercise, reference, {.backend = Backend::sim}) {
        refuse("The reference solution does not build.", program_.build().problems);
    }

    void record(const LabCase& one) {
        const Observed first = observe(one);
        if (namesUnder(one.expectedFolder()).empty()) recordResults(one, first);
        // A right answer may leave a tiny case to the host.
        constexpr long long fewestLoads = 256;
        if (checksKernels_ && first.loads >= fewestLoads && resultsNeedKernels(program_, one, lab_))
            writeFile(one.kernelsMarker(), "");
    }

    Recording finish() {
        const std::vector<LabCase> visible = casesIn(lab_.folder / "cases", lab_);
        const auto needsKernels = [&](const LabCase& one) { return resultsNeedKernels(program_, one, lab_); };
        const auto computes = [&](const LabCase& one) { return resultsNeedMoreThanCopies(program_, one, lab_); };
        recording_.referenceOnlyCopies =
            checksKernels_ && std::ranges::none_of(visible, computes) && std::ranges::any_of(visible, needsKernels);
        std::vector<std::string> examples;
        examples.reserve(openLines_.size());
        for (const auto& [shape, line] : openLines_) examples.push_back("\"" + line + "\"");
        if (!examples.empty())
            recording_.notes.push_back(
                "Any text passes in place of times, settings, and what changes from run to run: " + listed(examples) +
                ".");
        for (const std::string& name : unsteadyFiles_)
            recording_.notes.push_back(name + " changes from run to run, so it is not compared.");
        return recording_;
    }

private:
    static void refuse(const std::string& what, const std::vector<Finding>& findings) {
        if (findings.empty()) return;
        throw std::runtime_error(what + "\n" + renderFinding(findings.front(), "", Style()));
    }

    void recordResults(const LabCase& one, const Observed& first) {
        const Observed second = observe(one);
        const std::string printed = expectationOf(first.printed, second.printed, lab_.closeness.tolerance,
                                                  checksKernels_ ? program_.printedBeforeKernels(one) : "");
        const fs::path draft = one.folder / ".expected";
        fs::remove_all(draft);
        fs::create_directories(draft);
        writeFile(draft / "stdout", printed);
        for (const std::string& line : linesOf(printed)) {
            if (!contains(line, "{{text}}")) continue;
            std::string shape = line;
            std::erase_if(shape, [](unsigned char c) { return std::isalpha(c) == 0; });
            openLines_.emplace(shape, clipped(trim(line)));
        }
        for (const auto& [name, bytes] : first.files) {
            if (!second.files.contains(name) || differenceBetween(bytes, second.files.at(name), lab_.closeness)) {
                unsteadyFiles_.insert(name);
                continue;
            }
            fs::create_directories((draft / name).parent_path());
            writeFile(draft / name, bytes);
        }
        fs::remove_all(one.expectedFolder());
        fs::rename(draft, one.expectedFolder());
        ++recording_.cases;
    }

    Observed observe(const LabCase& one) {
        const Execution execution = program_.run(one);
        if (execution.wasCutShort() || execution.outcome.exitCode != 0) {
            std::vector<Finding> errors = execution.findings;
            std::erase_if(errors, [](const Finding& finding) {
                return finding.isWarning() || finding.kind == FindingKind::leak;
            });
            const std::vector<std::string> lines = linesOf(execution.outcome.out);
            refuse(fmt::format("The reference solution does not end well in {}.{}", one.title(),
                               lines.empty() ? "" : " It last printed: " + clipped(lines.back())),
                   errors);
        }
        recording_.referenceLeaks |= hasKind(execution.findings, FindingKind::leak);
        const std::map<std::string, fs::path> given = one.dataFiles(lab_);
        Observed observed{execution.outcome.out, execution.log.count("global_loads")};
        for (const std::string& name : namesUnder(program_.workFolder())) {
            std::string bytes = readFile(program_.workFolder() / name);
            if (!given.contains(name) || readFile(given.at(name)) != bytes) observed.files[name] = std::move(bytes);
        }
        return observed;
    }

    const Lab& lab_;
    bool checksKernels_;
    LabProgram program_;
    Recording recording_;
    std::map<std::string, std::string> openLines_; ///< One example for each wording.
    std::set<std::string> unsteadyFiles_;
};

} // namespace

std::string expectationOf(const std::string& first, const std::string& second, double tolerance,
                          const std::string& beforeKernels) {
    const std::vector<std::string> a = linesOf(first);
    const std::vector<std::string> b = linesOf(second);
    if (a.size() != b.size()) {
        throw std::runtime_error(
            fmt::format("The reference solution prints {} in one run and {} in the next, so there is "
                        "nothing to expect. Does it draw random numbers from the clock?",
                        counted(std::ssize(a), "line"), b.size()));
    }
    const std::size_t early = std::ranges::count(beforeKernels, '\n');
    std::string text;
    for (std::size_t i = 0; i < a.size(); ++i) text += expectedLine(a[i], b[i], tolerance, i < early) + "\n";
    return text;
}

Recording recordNewCases(const Installation& installation, const Unit& unit, bool allAreNew) {
    const Exercise exercise = loadExercise(unit.exerciseFolder());
    if (!exercise.lab) return {};
    std::vector<LabCase> cases = casesIn(unit.exerciseFolder() / "cases", *exercise.lab);
    for (const LabCase& one : casesIn(unit.hiddenFolder() / "cases", *exercise.lab)) cases.push_back(one);
    std::erase_if(cases, [&](const LabCase& one) { return !allAreNew && !namesUnder(one.expectedFolder()).empty(); });
    if (cases.empty()) return {};

    const fs::path reference = unit.solutionFolder() / exercise.file.filename();
    if (!fs::exists(reference)) throw std::runtime_error("There is no reference solution " + reference.string() + ".");
    Recorder recorder(installation, exercise, reference);
    for (const LabCase& one : cases) recorder.record(one);
    return recorder.finish();
}

} // namespace warpwise
