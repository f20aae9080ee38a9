// The arrays of a traced launch: their names, their values, and which of their bytes the launch touched.
#pragma once

#include "simulator/checkers/trace/trace.h"

namespace warpwise::checkers::trace {

class Arrays {
public:
    // Starts with those that the kernel's parameters point into.
    explicit Arrays(const machine::Launch& launch);

    // Adds the array if it is new. -1 for local memory and parameters.
    int numberOf(const machine::Region& region, unsigned accessSize);
    const Array& operator[](int number) const { return arrays_[number]; }

    Value valueAt(int number, const uint8_t* bytes) const;
    // Of its first elements. Empty if they are no numbers.
    Values valuesOf(int number, const machine::Region& region) const;

    std::vector<Array> finish(const Footprint& footprint);

private:
    int add(const machine::Region& region, const machine::Description& description, unsigned accessSize);

    const machine::Launch& launch_;
    std::map<uint64_t, int> byBase_; // every block has a shared array at the same address
    std::vector<Array> arrays_;
    std::vector<const machine::Region*> regions_;
};

// The kernel's integer arguments, by name.
std::map<std::string, int64_t> numbersOf(const machine::LaunchRequest& request);

} // namespace warpwise::checkers::trace
