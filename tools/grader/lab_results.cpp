#include "grader/lab_results.h"

#include <algorithm>

#include "base/source_text.h"
#include "grader/requirements.h"
#include "grader/result_files.h"

namespace warpwise {
namespace {

ExpectedOutput expectedOutputOf(const LabCase& one, const Lab& lab) {
    try {
        return {sourceText(readFile(one.expectedOutput())), lab.closeness.tolerance};
    } catch (const std::invalid_argument& problem) {
        throw std::runtime_error(one.expectedOutput().string() + " has a mistake: " + problem.what());
    }
}

/// A harness prints "Launching...", calls the student's code, and then ends the line. What that code prints lands in
/// the middle. This moves the first half down to the second.
std::string withSplitLinesJoined(const ExpectedOutput& expected, const std::string& printed) {
    constexpr std::size_t mostExpectedLines = 200;
    constexpr std::size_t shortestHalf = 4;
    if (expected.groups().size() > mostExpectedLines) return printed;
    std::vector<std::string> lines = linesOf(printed);
    for (const ExpectedOutput::Group& group : expected.groups()) {
        for (const ExpectedOutput::Line& line : group) {
            const auto fits = [&](const std::string& text) { return expected.matches(line, trimEnd(text)); };
            const auto lengthInCommon = [&](const std::string& text) -> std::size_t {
                return std::ranges::mismatch(text, line.text).in1 - text.begin();
            };
            if (lines.empty() || std::ranges::any_of(lines, fits)) continue;
            const auto first = std::ranges::max_element(lines, {}, lengthInCommon);
            const std::string half = first->substr(0, lengthInCommon(*first));
            const auto second =
                std::find_if(first + 1, lines.end(), [&](const std::string& rest) { return fits(half + rest); });
            if (half.size() < shortestHalf || second == lines.end()) continue;
            second->insert(0, half);
            first->erase(0, half.size());
        }
    }
    return join(lines, "\n");
}

/// Among bare numbers, one more line is no stray remark: printing enough of them would fit anything.
bool hasAsManyBareNumbers(const std::string& expected, const std::string& printed) {
    const auto countIn = [](const std::string& text) {
        return std::ranges::count_if(linesOf(text), [](const std::string& line) {
            return !trim(line).empty() && line.find_first_not_of("0123456789.eE+-,; \t") == std::string::npos;
        });
    };
    return countIn(expected) == 0 || countIn(printed) <= countIn(expected);
}

bool goesWrongWith(Instrumentation instrumentation, LabProgram& program, const LabCase& one, const Lab& lab) {
    const Execution tampered = program.run(one, Target::findings, instrumentation);
    return !compareResults(one, lab, tampered.outcome.out, program.workFolder()).hasValues;
}

} // namespace

Comparison compareResults(const LabCase& one, const Lab& lab, const std::string& printed, const fs::path& work) {
    for (const std::string& name : one.expectedFiles()) {
        const bool isWritten = fs::is_regular_file(fs::symlink_status(work / name));
        const std::optional<std::string> difference =
            isWritten ? differenceBetween(readFile(one.expectedFolder() / name), readFile(work / name), lab.closeness)
                      : "was not written.";
        if (difference) return {Finding{FindingKind::wrongResult, "wrong result", name + " " + *difference}, false};
    }
    if (!fs::exists(one.expectedOutput())) return {};
    const ExpectedOutput expected = expectedOutputOf(one, lab);
    const std::optional<Finding> difference = judgeOutput(expected, printed);
    return {difference, !difference || (hasAsManyBareNumbers(readFile(one.expectedOutput()), printed) &&
                                        expected.hasValuesOf(withSplitLinesJoined(expected, printed), false))};
}

bool resultsNeedKernels(LabProgram& program, const LabCase& one, const Lab& lab) {
    return goesWrongWith(Instrumentation::perturbResults, program, one, lab);
}

bool resultsNeedMoreThanCopies(LabProgram& program, const LabCase& one, const Lab& lab) {
    return goesWrongWith(Instrumentation::perturbComputed, program, one, lab);
}

} // namespace warpwise
