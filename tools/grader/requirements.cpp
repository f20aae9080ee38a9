#include "grader/requirements.h"

#include <algorithm>

#include <fmt/format.h>

#include "grader/course/vocabulary.h"

namespace warpwise {
namespace {

std::string inWords(const std::string& count) {
    static const std::map<std::string, std::string> phrases = {
        {"storing_threads", "threads that stored a result"},
        {"most_stores_by_a_thread", "stores by the busiest thread"},
        {"largest_block", "threads in the largest block"},
        {"smallest_block", "threads in the smallest block"},
        {"overlaps", "pairs of a kernel and a copy that could overlap"},
        {"prints", "printf calls on the device"},
    };
    if (phrases.contains(count)) return phrases.at(count);
    if (count.starts_with("calls.")) return "calls of " + count.substr(count.find('.') + 1);
    if (count.starts_with("allocations.")) return count.substr(count.find('.') + 1) + " allocations";
    if (count.starts_with("bytes.")) return "bytes copied " + replaceAll(count.substr(count.find('.') + 1), "-", " ");
    return replaceAll(count.substr(count.find('.') + 1), "_", " ");
}

std::string boundsOf(const Requirement& requirement) {
    if (requirement.atLeast == requirement.atMost) return fmt::format("exactly {}", *requirement.atLeast);
    if (!requirement.atMost) return fmt::format("at least {}", *requirement.atLeast);
    if (!requirement.atLeast) return fmt::format("at most {}", *requirement.atMost);
    return fmt::format("from {} to {}", *requirement.atLeast, *requirement.atMost);
}

Finding overBudget(const Requirement& requirement, const SimulatorLog& log, long long total) {
    const std::string cost = requirement.count.substr(costPrefix.size());
    std::map<std::pair<std::string, int>, long long> sums;
    long long highest = 0;
    Finding finding{FindingKind::overBudget, "over budget", "", requirement.advice};
    for (const Launch& launch : log.launches) {
        if (!requirement.kernel.empty() && bareName(launch.kernel) != requirement.kernel) continue;
        for (const LineCost& line : launch.lines) {
            if (!line.cost.contains(cost)) continue;
            const long long sum = sums[{line.location.file, line.location.line}] += line.cost.at(cost);
            if (sum > highest) finding.locations = {line.location};
            highest = std::max(highest, sum);
        }
    }
    finding.message = fmt::format("It takes {} {}, and the budget is {}.", total, inWords(cost), *requirement.atMost);
    if (highest > 0) finding.message += fmt::format(" This line accounts for {} of them.", highest);
    return finding;
}

} // namespace

std::optional<Finding> judgeOutput(const ExpectedOutput& expected, const std::string& output) {
    const std::optional<Difference> difference = expected.compare(output);
    if (!difference) return std::nullopt;

    const auto& [number, wanted, got] = *difference;
    Finding finding{FindingKind::wrongOutput, "wrong output",
                    fmt::format("Line {} of the output is not as expected.", number)};
    if (!wanted) finding.message = fmt::format("The output should end before line {}.", number);
    if (!got)
        finding.message =
            number == 1 ? "The program printed nothing." : fmt::format("The output ends before line {}.", number);
    // Of a long line, only what lies near the difference is shown.
    constexpr std::size_t widest = 80;
    const std::size_t column = wanted && got ? std::ranges::mismatch(*wanted, *got).in1 - wanted->begin() : 0;
    const std::size_t start = column > widest ? column - widest / 2 : 0;
    const std::string cut = start > 0 ? "..." : "";
    if (wanted)
        finding.excerpt.push_back("expected  " + cut +
                                  replaceAll(replaceAll(wanted->substr(start), "{{", "<"), "}}", ">"));
    if (got) finding.excerpt.push_back("printed   " + cut + got->substr(start));
    if (wanted && got && !contains(*wanted, "{{"))
        finding.excerpt.push_back(std::string(10 + cut.size() + column - start, ' ') + "^");
    return finding;
}

std::optional<Finding> judgeOrigin(const Exercise& exercise, const std::string& tampered) {
    Finding finding{FindingKind::requirement, "not a kernel's results",
                    "This output did not come from a kernel: it stayed the same when the simulator altered everything "
                    "that your kernels stored.",
                    "Which values come back from the device, and are those the ones that you check and print?"};
    for (const long long number : exercise.linesFromKernel) {
        if (exercise.output->appearsIn(tampered, number)) finding.excerpt.push_back(*exercise.output->line(number));
    }
    return finding.excerpt.empty() ? std::nullopt : std::optional(finding);
}

Finding tooManyLaunches() {
    return {FindingKind::limit, "too many launches", "There were more than 10,000 launches.",
            "Could one launch, with a thread for each element, do the work of a whole loop of them?"};
}

bool needsCosts(const Requirement& requirement) {
    return requirement.count.starts_with(costPrefix);
}

std::optional<Finding> judgeRequirement(const Requirement& requirement, const SimulatorLog& log) {
    const long long count = log.count(requirement.count, requirement.kernel);
    const bool tooMany = requirement.atMost && count > *requirement.atMost;
    if (tooMany && needsCosts(requirement)) return overBudget(requirement, log, count);
    if (!tooMany && count >= requirement.atLeast.value_or(0)) return std::nullopt;

    const std::string scope = requirement.kernel.empty() ? "" : " (" + requirement.kernel + ")";
    return Finding{FindingKind::requirement, "not what the exercise asks for",
                   fmt::format("Required: {}. The number of {}{} was {}, and must be {}.", requirement.that,
                               inWords(requirement.count), scope, count, boundsOf(requirement)),
                   requirement.advice};
}

} // namespace warpwise
