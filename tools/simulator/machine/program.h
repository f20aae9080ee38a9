// A PTX function as the machine runs it: each Op has the function that performs it for 32 lanes, and the places
// of its operands.
#pragma once

#include "simulator/machine/lanes.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/shape.h"
#include "simulator/ptx/module.h"

namespace warpwise::machine {

struct Op;
struct Warp;

// A row holds one register for every lane: 32 or 64 bits each, or one bit for a predicate. The bits of a row
// above its value's type are arbitrary.
enum class Width : uint8_t { narrow, wide, predicate };
constexpr unsigned widthCount = 3;
constexpr unsigned rowBytes(Width width) {
    return width == Width::narrow ? 4 * warpSize : width == Width::wide ? 8 * warpSize : 4;
}

// The first three are a frame's registers, in the order of Width.
enum class Bank : uint8_t { narrow, wide, predicate, constant, special, blockSpecial, parameter };
constexpr unsigned bankCount = 7;

struct Ref {
    uint32_t offset = 0; // in bytes
    Bank bank = Bank::constant;
    Width width = Width::narrow;

    bool isRegister() const { return bank <= Bank::predicate; }
};

enum class Rounding : uint8_t { nearest, towardZero, down, up };

// An instruction's modifiers.
struct Mode {
    ptx::Type type = ptx::Type::none;
    ptx::Type sourceType = ptx::Type::none;
    ptx::Type secondSourceType = ptx::Type::none;
    Rounding rounding = Rounding::nearest;
    bool flushSubnormals = false;
    bool saturate = false;
    uint8_t variant = 0; // which comparison, shuffle, atomic operation and so on
};

enum class AccessKind : uint8_t { load, store, atomic };

struct MemoryOrder {
    AccessKind kind = AccessKind::load;
    bool isAtomic = false; // also a load or store with .relaxed, .acquire or .release
    bool isVolatile = false;
    bool releases = false;
    bool blockScope = false;
    bool isCompareAndSwap = false;
};

// How undefined bits pass from an Op's inputs to its result.
enum class Flow : uint8_t {
    handled,   // the Op sees to it
    compute,   // any undefined input spoils the result
    rearrange, // the bits of the inputs in Op::dataInputs move as their values do
    bitAnd,
    bitOr,
    select,
    decide // the inputs steer the thread, so they must be defined
};

using Inputs = std::array<uint64_t, 4>;
using Scalar = uint64_t (*)(const Mode&, const Inputs&);
// Returns the Op to run next, or `suspended` once it has put the running lanes aside.
using Handler = const Op* (*)(Warp&, const Op&);

// The operands of a call, a return or a function's entry, which may have any number.
struct OperandLists {
    std::vector<Ref> in;
    std::vector<Ref> out;
};

struct Op {
    Handler run = nullptr;
    std::array<Ref, 4> out;
    std::array<Ref, 5> in;
    int64_t immediate = 0; // an address's offset, a callee's number, a message's number
    const Op* target = nullptr;
    mutable Region* recentRegion = nullptr;
    mutable Shape* recentShape = nullptr;
    Scalar scalar = nullptr; // the meaning for one lane; `run` may be a faster equal
    const OperandLists* lists = nullptr;
    Mode mode;
    MemoryOrder order;
    Flow flow = Flow::handled;
    uint8_t dataInputs = 0;
    uint8_t inputCount = 0;
    uint8_t outputCount = 0;
    bool isUsers = false;             // the user wrote it, not just a call that it was inlined into
    bool trusted = false;             // part of CUB or Thrust
    LocationId location = noLocation; // none in a toolkit header: see Context
    uint32_t block = 0;
};

inline const Op* const suspended = reinterpret_cast<const Op*>(~uintptr_t{0});

// A row that a launch fills from its arguments.
struct ParameterLoad {
    uint64_t offset = 0;
    ptx::Type type = ptx::Type::none;
    Ref row;
};

struct FlowNode {
    std::vector<uint32_t> successors;
    bool reachesLastStatement = false; // false on the way to an early return
};

struct Routine {
    std::vector<Op> ops; // in an order where lanes that wait at a later Op are caught up by the others
    std::deque<OperandLists> operandLists;
    mutable std::deque<Shape> shapes;
    std::vector<Ref> parameters;
    std::vector<ParameterLoad> parameterLoads;
    std::vector<FlowNode> blocks;
    std::vector<std::string> messages;
    Rows<uint32_t> constants;
    std::array<uint32_t, widthCount> frameBytes{};
    uint32_t localBytes = 0;
};

// The rows of Bank::special, which each warp has, and of Bank::blockSpecial, which a block's warps share.
enum class Special : uint8_t {
    threadIndex = 0,
    blockSize = 3,
    blockIndex = 6,
    gridSize = 9,
    lane = 12,
    warp,
    multiprocessor,
    laneMaskEqual,
    laneMaskBelow,
    laneMaskUpTo,
    laneMaskAbove,
    laneMaskFrom,
    dynamicSharedBytes,
    workspaceHigh,
    workspaceLow,
    multiprocessors,
    warpsPerMultiprocessor,
    count
};

using SpecialRows = std::array<Lanes<uint32_t>, static_cast<size_t>(Special::count)>;

constexpr Bank bankOf(Special special) {
    const bool isBlockIndex = special >= Special::blockIndex && special < Special::gridSize;
    return isBlockIndex || special == Special::multiprocessor ? Bank::blockSpecial : Bank::special;
}

} // namespace warpwise::machine
