#include "simulator/isa/table.h"

namespace warpwise::isa {
namespace {

template <class Wanted>
std::optional<Operation> decodeFirst(Mnemonic& mnemonic, Wanted isWanted) {
    for (auto [row, end] = table().equal_range(mnemonic.name()); row != end; ++row) {
        const Entry& entry = *row->second;
        Operation operation;
        operation.opcode = &entry.opcode;
        operation.mode.type = mnemonic.type();
        if (entry.opcode.scalar != nullptr && mnemonic.type() == ptx::Type::none) continue;
        if (isWanted(entry) && (entry.decode == nullptr || entry.decode(mnemonic, operation.mode))) return operation;
    }
    return std::nullopt;
}

} // namespace

const Table& table() {
    static const Table all = [] {
        Table rows;
        // Of rows with one name, an earlier family's are tried first.
        for (const Family family : {addressInstructions(),  atomicInstructions(),     bitInstructions(),
                                    builtinFunctions(),     deviceRuntimeFunctions(), comparisonInstructions(),
                                    controlInstructions(),  conversionInstructions(), integerInstructions(),
                                    elementInstructions(),  floatInstructions(),      loadsAndStores(),
                                    stateInstructions(),    clusterInstructions(),    synchronisationInstructions(),
                                    mbarrierInstructions(), asyncCopyInstructions(),  bulkCopyInstructions(),
                                    mmaInstructions(),      wgmmaInstructions(),      fragmentMoves(),
                                    textureInstructions(),  videoInstructions()}) {
            for (const Entry& entry : family) rows.emplace(entry.opcode.name, &entry);
        }
        return rows;
    }();
    return all;
}

const Opcode* findOpcode(std::string_view name) {
    const auto [first, end] = table().equal_range(name);
    return first == end ? nullptr : &first->second->opcode;
}

const Entry& entryOf(const Opcode& opcode) {
    static_assert(std::is_standard_layout_v<Entry> && offsetof(Entry, opcode) == 0);
    return reinterpret_cast<const Entry&>(opcode);
}

std::optional<Operation> decodePtx(Mnemonic& mnemonic) {
    return decodeFirst(mnemonic, [](const Entry& entry) { return entry.lower != nullptr; });
}

std::optional<Operation> decodeArithmetic(std::string_view text) {
    Mnemonic mnemonic(text);
    const auto operation = decodeFirst(mnemonic, [](const Entry& entry) { return entry.opcode.scalar != nullptr; });
    return mnemonic.understood() ? operation : std::nullopt;
}

} // namespace warpwise::isa
