// A mistake in a program, as the simulator, the grader and the marks all know it. docs/findings.md explains each kind.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace warpwise {

/// The first ones are those of a launch, causes before their consequences.
enum class FindingKind : std::uint8_t {
    hostPointerOnDevice,
    useAfterFree,
    outOfBounds,
    misaligned,
    barrierDivergence,
    warpMask,
    race,
    uninitializedRead,
    badFree,
    devicePointerOnHost,
    leak,
    badCopy,
    failedCall,
    failedLaunch,
    missingSync,
    hang,
    unsupported,
    compileError,
    compilerWarning,
    // These follow from whatever else was found.
    limit,
    crash,
    wrongOutput,
    wrongResult,
    requirement,
    overBudget
};

/// In the order of FindingKind.
constexpr auto findingKindNames = std::to_array<std::string_view>({"host-pointer-on-device",
                                                                   "use-after-free",
                                                                   "out-of-bounds",
                                                                   "misaligned",
                                                                   "barrier-divergence",
                                                                   "warp-mask",
                                                                   "race",
                                                                   "uninitialized-read",
                                                                   "bad-free",
                                                                   "device-pointer-on-host",
                                                                   "leak",
                                                                   "bad-copy",
                                                                   "failed-call",
                                                                   "failed-launch",
                                                                   "missing-sync",
                                                                   "hang",
                                                                   "unsupported",
                                                                   "compile-error",
                                                                   "compiler-warning",
                                                                   "limit",
                                                                   "crash",
                                                                   "wrong-output",
                                                                   "wrong-result",
                                                                   "requirement",
                                                                   "over-budget"});
static_assert(findingKindNames.size() == static_cast<std::size_t>(FindingKind::overBudget) + 1);

inline std::string nameOf(FindingKind kind) {
    return std::string(findingKindNames.at(static_cast<std::size_t>(kind)));
}

inline std::optional<FindingKind> findingKindNamed(std::string_view name) {
    const auto* found = std::ranges::find(findingKindNames, name);
    if (found == findingKindNames.end()) return std::nullopt;
    return static_cast<FindingKind>(found - findingKindNames.begin());
}

enum class Severity : std::uint8_t { error, warning };

/// What stopped a process, where that may have been the machine's doing and not the program's.
enum class Stop : std::uint8_t { none, clock, clockInKernel, kill };

struct Location {
    static auto fields(auto& l) { return std::tie(l.file, l.line); }
    auto operator<=>(const Location&) const = default;

    std::string file;
    int line = 0;
    std::string source{}; ///< The text of that line, which the grader adds.
};

/// Inside the simulator a Place is the number of a Location.
template <class Place>
struct BasicFinding {
    static auto fields(auto& f) {
        return std::tie(f.kind, f.title, f.message, f.advice, f.locations, f.excerpt, f.severity, f.stop);
    }
    bool isWarning() const { return severity == Severity::warning; }

    FindingKind kind = FindingKind::crash;
    std::string title;
    std::string message;
    std::string advice{};
    std::vector<Place> locations{};
    std::vector<std::string> excerpt{}; ///< Lines to show as they are: a table, some output, a compiler's words.
    Severity severity = Severity::error;
    std::string trial{}; ///< The call in which it happened, unless that was the program's own run.
    Stop stop = Stop::none;
};

using Finding = BasicFinding<Location>;

} // namespace warpwise
