// What one launch did, thread by thread, for `make see`. tools/web/viewer/trace.d.ts explains each field.
#pragma once

#include "simulator/checkers/finding.h"
#include "simulator/checkers/footprint.h"
#include "simulator/machine/fragment.h"

#include <variant>

namespace warpwise::checkers::trace {

// Nothing, for an element that was never written.
using Value = std::variant<std::monostate, int64_t, uint64_t, float, double>;
using Values = std::vector<Value>;

struct Access {
    int array = -1;
    machine::AccessKind kind = machine::AccessKind::load;
    unsigned size = 0;
    machine::LaneMask lanes = 0;
    std::vector<int64_t> offsets;
    std::string_view fault;
    unsigned cost = 0;
    Values values;
};

struct LineStep {
    unsigned warp = 0;
    machine::LocationId place = machine::noLocation;
    machine::LaneMask lanes = 0;
    std::vector<Access> accesses;
    machine::LaneMask undefinedLanes = 0;
    machine::LaneMask wrongMaskLanes = 0;
};

struct BarrierStep {
    std::vector<std::pair<machine::LocationId, unsigned>> parties;
    std::map<int, Values> shared;
};

struct Block {
    uint64_t index = 0;
    std::vector<std::variant<LineStep, BarrierStep>> steps;
    std::vector<unsigned> cutWarps;
};

struct Array {
    std::string name;
    machine::Region::Kind memory = machine::Region::Kind::device;
    uint32_t region = 0;
    uint64_t bytes = 0;
    uint64_t elementSize = 1;
    ptx::Encoding encoding = ptx::Encoding::other;
    std::vector<uint64_t> dimensions;
    std::vector<Interval> read, written, unwritten;
    uint64_t knownUpTo = 0;
    Values before, after;
};

struct Product {
    machine::LocationId place = machine::noLocation;
    std::array<const machine::Fragment*, 3> fragments{};

    bool operator==(const Product&) const = default;
};

struct Span {
    enum class Kind : uint8_t { copyIn, copyOut, product, read, write };

    Kind kind = Kind::read;
    machine::LocationId place = machine::noLocation;
    int array = -1;
    Interval bytes{};
    unsigned start = 0;
    std::optional<unsigned> end{};
};

struct Pipeline {
    std::vector<Span> spans;
    bool isCut = false;
};

struct Launch {
    uint64_t id = 0;
    std::string kernel;
    machine::Dim3 grid, block;
    machine::LocationId place = machine::noLocation;
    std::map<std::string, int64_t> numbers;
    std::vector<Array> arrays;
    std::vector<Block> blocks;
    std::vector<Product> products;
    Pipeline pipeline;
    std::vector<std::pair<int, Race>> races; // with the number of the array
    uint64_t weight = 0;                     // about as many bytes as it takes in JSON
    bool hasMistake = false;
};

constexpr uint64_t weightOfValue = 10;

} // namespace warpwise::checkers::trace
