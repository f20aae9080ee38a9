#include "grader/result_files.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

namespace warpwise {
namespace {

/// Words are parted by white space, commas and semicolons.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    /// Empty after the last.
    std::string_view next() {
        constexpr const char* separators = " \t\r\n,;";
        const std::string_view gap = rest_.substr(0, rest_.find_first_not_of(separators));
        line += std::ranges::count(gap, '\n');
        rest_.remove_prefix(gap.size());
        const std::string_view word = rest_.substr(0, rest_.find_first_of(separators));
        rest_.remove_prefix(word.size());
        return word;
    }

    long line = 1;

private:
    std::string_view rest_;
};

std::optional<double> valueOfWord(std::string_view word) {
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc{} && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

bool isCloseTo(double wanted, double got, double tolerance, double slack) {
    if (!std::isfinite(wanted)) return wanted == got || (std::isnan(wanted) && std::isnan(got));
    return std::abs(got - wanted) <= slack + tolerance * (1 + std::abs(wanted));
}

std::optional<std::string> differenceOfTexts(const std::string& expected, const std::string& written,
                                             const Closeness& closeness) {
    const auto isWhole = [](std::string_view word) { return word.find_first_of(".eE") == std::string_view::npos; };
    Words wantedWords(expected);
    Words gotWords(written);
    for (long count = 1;; ++count) {
        const std::string_view wanted = wantedWords.next();
        const std::string_view got = gotWords.next();
        if (wanted.empty() && got.empty()) return std::nullopt;
        if (wanted == got) continue;
        if (got.empty()) return fmt::format("ends after {}, and should go on.", counted(count - 1, "value"));
        if (wanted.empty()) return fmt::format("should end after {}, but goes on.", counted(count - 1, "value"));
        const std::optional<double> a = valueOfWord(wanted);
        const std::optional<double> b = valueOfWord(got);
        const double tolerance = isWhole(wanted) && isWhole(got) ? 0 : closeness.tolerance;
        if (a && b && isCloseTo(*a, *b, tolerance, closeness.slack)) continue;
        return fmt::format("has {:.40} in line {}, as its value number {}, and should have {:.40}.", got, gotWords.line,
                           count, wanted);
    }
}

template <typename T>
std::optional<std::string> differenceOfElements(const std::string& expected, const std::string& written,
                                                const Closeness& closeness) {
    for (std::size_t at = 0; at < expected.size(); at += sizeof(T)) {
        T wanted{};
        T got{};
        const std::size_t size = std::min(sizeof(T), expected.size() - at);
        std::memcpy(&wanted, &expected[at], size);
        std::memcpy(&got, &written[at], size);
        // A header's whole numbers look like the tiniest of floats, which would all be close to each other.
        const bool isHeader = std::fpclassify(wanted) == FP_SUBNORMAL && std::fpclassify(got) == FP_SUBNORMAL;
        const double tolerance = std::is_floating_point_v<T> && !isHeader ? closeness.tolerance : 0;
        if (isCloseTo(wanted, got, tolerance, isHeader ? 0 : closeness.slack)) continue;
        return fmt::format("has {} at byte {}, which is element {}, and should have {}.", got, at, at / sizeof(T),
                           wanted);
    }
    return std::nullopt;
}

} // namespace

bool isPlainText(const std::string& bytes) {
    return std::ranges::all_of(bytes, [](unsigned char c) { return c < 128 && (c >= ' ' || std::isspace(c) != 0); });
}

std::optional<std::string> differenceBetween(const std::string& expected, const std::string& written,
                                             const Closeness& closeness) {
    if (expected == written) return std::nullopt;
    if (isPlainText(expected)) return differenceOfTexts(expected, written, closeness);
    if (expected.size() != written.size())
        return fmt::format("has {}, and should have {}.", counted(std::ssize(written), "byte"), expected.size());
    if (closeness.elements == "float32") return differenceOfElements<float>(expected, written, closeness);
    if (closeness.elements == "float64") return differenceOfElements<double>(expected, written, closeness);
    if (closeness.elements == "int32") return differenceOfElements<std::int32_t>(expected, written, closeness);
    return differenceOfElements<std::uint8_t>(expected, written, closeness.elements.empty() ? Closeness{} : closeness);
}

} // namespace warpwise
