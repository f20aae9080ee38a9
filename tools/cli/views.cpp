#include "cli/views.h"

#include <algorithm>

#include <fmt/format.h>

#include "grader/course/lesson_page.h"

namespace warpwise {
namespace {

std::string labelOf(Standing standing, const Style& style) {
    const std::array labels{style.faint("not started"), style.caution("unchecked"), style.bad("failing"),
                            style.good("passed")};
    return labels[static_cast<int>(standing)];
}

} // namespace

std::string indented(std::string_view text, std::size_t indent) {
    std::string page;
    for (const std::string& line : linesOf(text)) page += trimEnd(std::string(indent, ' ') + printable(line)) + "\n";
    return page;
}

std::string progressBar(const Standings& standings, const Style& style) {
    constexpr std::size_t width = 32;
    const std::size_t passed = std::ranges::count(standings, Standing::passed, &UnitStanding::standing);
    const std::size_t filled = passed * width / standings.size();
    return fmt::format("  [{}{}] {} of {} passed\n", style.good(std::string(filled, '#')),
                       style.faint(std::string(width - filled, '-')), passed, standings.size());
}

std::string overview(const Standings& standings, const std::optional<Unit>& current, const Style& style) {
    std::string text;
    for (const auto& [unit, standing, tier] : standings) {
        const bool isCurrent = current && current->name == unit.name;
        text += fmt::format("{} {:<24}{}{}\n", isCurrent ? '>' : ' ', unit.label(), labelOf(standing, style),
                            tier.empty() ? "" : style.faint("   speed: " + printable(tier)));
    }
    return text;
}

std::string seedOption(const Report& report) {
    const bool failedATrial = std::ranges::any_of(report.findings, [](const Finding& f) { return !f.trial.empty(); });
    return failedATrial && report.seed ? fmt::format(" SEED={}", *report.seed) : "";
}

std::string pointerToPicture(const Report& report, const std::string& subject) {
    if (!report.exitCode || report.isLab) return "";
    return fmt::format("  make see{0} draws what each thread did.\n  make debug{0} steps through it.\n", subject);
}

std::string passWithExplanation(const Installation& installation, const Unit& unit, const Style& style) {
    const std::string passed = "  " + style.good("Passed.");
    const std::string explanation = explanationOf(unit);
    if (explanation.empty()) return passed + "\n";
    return fmt::format("{} Compare your answer with the one in {}:\n\n{}", passed,
                       installation.shown(unit.solutionFolder()), indented(explanation));
}

} // namespace warpwise
