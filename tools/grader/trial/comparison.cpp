#include "trial/comparison.h"

#include <cmath>

#include <fmt/format.h>

namespace trial::detail {

Comparison::Comparison(const Storage& buffer, std::vector<Number> wanted, Tolerance tolerance)
    : buffer(buffer), wanted(std::move(wanted)), tolerance(buffer.type.isFloat ? tolerance : Tolerance{0, 0}) {
    for (int i = 0; i < buffer.shape.size(); ++i) {
        if (isWrong(i)) wrong.push_back(i);
    }
}

bool Comparison::isClose(Number value, Number reference) const {
    return detail::isClose(value, reference, tolerance);
}

std::string Comparison::nameOf(int index) const {
    const Shape& shape = buffer.shape;
    if (!shape.hasRows) return fmt::format("{}[{}]", buffer.name, index);
    return fmt::format("{} at x = {}, y = {}", buffer.name, index % shape.width, index / shape.width);
}

std::string Comparison::shownGot(int index) const {
    return buffer.role == Role::output && isWrong(index) && isUnwritten(index) ? "junk" : show(got(index));
}

bool isClose(Number value, Number reference, Tolerance tolerance) {
    if (std::isinf(reference)) return value == reference;
    // Every comparison with NaN is false, so this must ask whether it is close, never whether it is far.
    return std::abs(value - reference) <= tolerance.absolute + tolerance.relative * std::abs(reference);
}

std::string show(Number value, int digits) {
    if (value == std::trunc(value) && std::abs(value) < 2e19L) return fmt::format("{:.0f}", value);
    return fmt::format("{:.{}g}", static_cast<double>(value), digits);
}

} // namespace trial::detail
