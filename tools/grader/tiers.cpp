#include "grader/tiers.h"

#include <algorithm>

#include <fmt/format.h>

namespace warpwise {
namespace {

double overPar(const Usage& usage) {
    return usage.par ? static_cast<double>(usage.used) / static_cast<double>(std::max(*usage.par, 1LL)) : 0;
}

} // namespace

std::optional<double> costOverPar(const Report& report) {
    if (report.verdict() != Verdict::pass ||
        std::ranges::none_of(report.usages, [](const Usage& usage) { return usage.par.has_value(); }))
        return std::nullopt;
    return overPar(std::ranges::max(report.usages, {}, overPar));
}

Tier tierFor(double costOverPar) {
    constexpr double asGood = 1.1, good = 1.5;
    return costOverPar <= asGood ? Tier::best : costOverPar <= good ? Tier::good : Tier::passes;
}

std::optional<Tier> tierOf(const Report& report) {
    const std::optional<double> worst = costOverPar(report);
    return worst ? std::optional(tierFor(*worst)) : std::nullopt;
}

std::string nameOf(Tier tier) {
    return std::array{"passes", "good", "as good as the solution"}[static_cast<int>(tier)];
}

std::string renderUsages(const Report& report, const Style& style) {
    if (report.verdict() != Verdict::pass || report.usages.empty()) return "";
    const std::optional<Tier> tier = tierOf(report);
    const auto number = [](std::optional<long long> value) { return value ? std::to_string(*value) : "-"; };
    const auto row = [&](const std::string& cost, const std::string& used, const std::string& budget,
                         const std::string& par) {
        return trimEnd(fmt::format("  {:<26}{:>10}{:>18}{:>10}", printable(cost), used, budget, tier ? par : "")) +
               "\n";
    };
    std::string text = "\n" + style.faint(row("counted cost", "yours", "budget", "solution"));
    for (const Usage& usage : report.usages) {
        const std::string share =
            usage.budget > 0 ? fmt::format("{}% of ", 100 * usage.used / usage.budget.value_or(1)) : "";
        text += row(replaceAll(usage.cost, "_", " "), std::to_string(usage.used), share + number(usage.budget),
                    number(usage.par));
    }
    if (!tier) return text;
    text +=
        fmt::format("\n  Speed: {}.\n", *tier == Tier::best ? style.good(nameOf(*tier)) : style.caution(nameOf(*tier)));
    return *tier == Tier::best
               ? text
               : text + paragraph("To try next: " + std::ranges::max(report.usages, {}, overPar).advice);
}

} // namespace warpwise
