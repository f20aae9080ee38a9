// The table of instructions. Each family's file holds its rows, so a new instruction is one entry in one file.
#pragma once

#include "simulator/isa/mnemonic.h"
#include "simulator/machine/program.h"

namespace warpwise::isa {

// Instructions are written in the terms of both.
using namespace ir;
using namespace machine;

class Builder;
using Operands = std::vector<ptx::Operand>;

struct Entry {
    Opcode opcode;
    // Emits the IR for a PTX instruction. Null for an opcode that only we write.
    void (*lower)(Builder&, Mnemonic&, const Operands&) = nullptr;
    // Chooses what performs it for a warp. Null if lowering spells it with other opcodes.
    Handler (*handlerFor)(const Operation&) = nullptr;
    // Takes the modifiers. Rows may share a name, and then this is false, having taken none, for another row's.
    bool (*decode)(Mnemonic&, Mode&) = nullptr;
};

template <Handler Only>
Handler always(const Operation&) {
    return Only;
}

using Family = std::span<const Entry>;

Family addressInstructions();
Family asyncCopyInstructions();
Family atomicInstructions();
Family bitInstructions();
Family builtinFunctions();
Family bulkCopyInstructions();
Family clusterInstructions();
Family comparisonInstructions();
Family controlInstructions();
Family conversionInstructions();
Family deviceRuntimeFunctions();
Family elementInstructions();
Family floatInstructions();
Family fragmentMoves();
Family integerInstructions();
Family loadsAndStores();
Family mbarrierInstructions();
Family mmaInstructions();
Family stateInstructions();
Family synchronisationInstructions();
Family textureInstructions();
Family videoInstructions();
Family wgmmaInstructions();

using Table = std::multimap<std::string_view, const Entry*>;
const Table& table();

// The first of that name, or null.
const Opcode* findOpcode(std::string_view name);
const Entry& entryOf(const Opcode& opcode);

// The instruction that PTX spells so, if there is one.
std::optional<Operation> decodePtx(Mnemonic& mnemonic);
// One arithmetic instruction of the IR, such as "mad.wide.s32". It is spelled as in PTX, and has no carry or pairs.
std::optional<Operation> decodeArithmetic(std::string_view text);

} // namespace warpwise::isa
