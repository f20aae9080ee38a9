// A function between PTX and a Routine: blocks of Steps over numbered registers.
#pragma once

#include "simulator/machine/program.h"

namespace warpwise::machine::compile {

struct Value {
    enum class Kind : uint8_t { reg, constant, special, parameter };

    Kind kind = Kind::constant;
    Width width = Width::narrow;
    uint64_t payload = 0; // a register's number, a constant's bits, a Special, or an entry of parameterLoads

    bool isRegister() const { return kind == Kind::reg; }
    bool operator==(const Value&) const = default;
};

inline Value constant(Width width, uint64_t bits) {
    if (width == Width::predicate) return {Value::Kind::constant, width, bits & 1};
    return {Value::Kind::constant, width, width == Width::narrow ? bits & lowBits(32) : bits};
}

struct Step {
    enum class Role : uint8_t {
        copy,
        negation, // of a predicate
        pure,     // may be dropped when nothing uses its result
        effect,
        transfer // a call or a return: an effect with any number of operands
    };

    Op op;
    Role role = Role::effect;
    std::vector<Value> out;
    std::vector<Value> in;
};

struct BasicBlock {
    std::vector<Step> steps;
    std::vector<uint32_t> successors; // none, one, or where a true and a false condition lead
    Value condition;
    Op exit; // the location of the jump or branch
    bool reachesLastStatement = false;

    bool branches() const { return successors.size() == 2; }
};

struct FunctionIr {
    std::vector<BasicBlock> blocks; // the first is the entry, and nothing jumps to it
    std::vector<Width> registers;
    std::vector<Value> parameters;
    std::vector<ParameterLoad> parameterLoads;
    std::vector<std::string> messages;
    uint32_t localBytes = 0;
};

} // namespace warpwise::machine::compile
