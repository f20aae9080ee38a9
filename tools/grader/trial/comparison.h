// A buffer beside the values that it should hold.
#pragma once

#include <string>
#include <vector>

#include "trial/values.h"

namespace trial::detail {

struct Comparison {
    Comparison(const Storage& buffer, std::vector<Number> wanted, Tolerance tolerance);

    Number got(int index) const { return buffer.valueAfter(index); }
    bool isWrong(int index) const { return !isClose(got(index), wanted[index]); }
    bool isUnwritten(int index) const { return got(index) == buffer.valueBefore(index); }
    bool isClose(Number value, Number reference) const;

    /// "c[7]", or "c at x = 7, y = 3".
    std::string nameOf(int index) const;

    /// The element as a student should see it: junk is called junk.
    std::string shownGot(int index) const;

    const Storage& buffer;
    std::vector<Number> wanted;
    Tolerance tolerance;
    std::vector<int> wrong; ///< Indices, in order.
};

bool isClose(Number value, Number reference, Tolerance tolerance);
std::string show(Number value, int digits = 7);

} // namespace trial::detail
