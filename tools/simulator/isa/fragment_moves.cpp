// Moving fragments: ldmatrix, stmatrix, movmatrix, and the loads and stores of wmma. Each becomes the ordinary accesses
// that a GPU's lanes would make, so it is checked and counted as those are.
#include "simulator/isa/mma.h"
#include "simulator/machine/addressing.h"
#include "simulator/machine/collectives.h"
#include "simulator/machine/lane_vectors.h"

namespace warpwise::isa {
namespace {

using ptx::Type;

constexpr unsigned matrixRowBytes = 16;

// Of an 8 × 8 matrix of 16-bit elements, of which each lane has two neighbours in a row.
const Op* transposeMatrix(Warp& warp, const Op& op) {
    const auto transposed = [](const Lanes<uint32_t>& from, unsigned lane) {
        const unsigned source = lane % 4 * 8 + lane / 8;
        const unsigned shift = lane / 4 % 2 * 16;
        return (from[source] >> shift & 0xffff) | from[source + 4] >> shift << 16;
    };
    Lanes<uint32_t> values;
    std::memcpy(values.data(), warp.row<uint32_t>(op.in[0]), sizeof values);
    Lanes<uint32_t> undefined{};
    ByteState origin = 0;
    for (const unsigned lane : EachLane(warp.shadows.lanes(*warp.context, op.in[0]))) {
        const Shadow shadow = warp.shadows.get(*warp.context, op.in[0], lane);
        undefined[lane] = static_cast<uint32_t>(shadow.bits);
        origin = shadow.origin;
    }
    computeLanes(warp.row<uint32_t>(op.out[0]), allLanes, [&](unsigned lane) { return transposed(values, lane); });
    warp.shadows.clear(*warp.context, op.out[0], allLanes);
    for (const unsigned lane : EachLane(origin != 0 ? allLanes : 0))
        markUndefined(warp, *warp.context, op.out[0], lane, {transposed(undefined, lane), origin});
    return &op + 1;
}

// Eight lanes give the rows of each matrix. Each result has, for one matrix, the address of each lane's word.
const Op* spreadRows(Warp& warp, const Op& op) {
    const LaneMask givers = firstLanes(8 * static_cast<unsigned>(op.out.size()));
    warp.active = givers;
    requireDefined(warp, op, op.in[0], Use::address);
    warp.active = allLanes;
    Lanes<uint64_t> rows;
    std::memcpy(rows.data(), warp.row<uint64_t>(op.in[0]), sizeof rows);
    for (const unsigned lane : EachLane(givers & lanesWhere([&](unsigned i) { return rows[i] % matrixRowBytes != 0; })))
        reportFault(warp, op, lane, rows[lane], matrixRowBytes, op.order.kind);
    for (unsigned matrix = 0; matrix < op.out.size(); matrix++) {
        computeLanes(warp.row<uint64_t>(op.out[matrix]), allLanes,
                     [&](unsigned lane) { return rows[8 * matrix + lane / 4] + uint64_t{lane} % 4 * 4; });
        warp.shadows.clear(*warp.context, op.out[matrix], allLanes);
    }
    return &op + 1;
}

// The inputs are a wmma matrix's address and its stride in elements. The immediate is the bytes of one of its lines.
const Op* checkMatrix(Warp& warp, const Op& op) {
    for (const Ref input : op.in) {
        requireDefined(warp, op, input, Use::address);
        const LaneMask others = lanesWhere([&](unsigned i) { return warp.read(input, i) != warp.read(input, 0); });
        if (others != 0) stopFor(warp, op, 0, Misuse::Kind::lanesDisagree, {firstLane(others)});
    }
    // The Programming Guide asks for 32 and 16 bytes, and the PTX manual for less where a line is shorter.
    const int64_t alignment = std::min<int64_t>(op.immediate, 32);
    const int64_t strideUnit = std::min<int64_t>(op.immediate, 16) * 8 / ptx::bitsOf(op.mode.type);
    const int64_t stride = signExtend(warp.read(op.in[1], 0), 32);
    if (stride % strideUnit != 0) stopFor(warp, op, 0, Misuse::Kind::oddStride, {stride, strideUnit});
    if (const auto past = static_cast<int64_t>(warp.read(op.in[0], 0) % alignment))
        stopFor(warp, op, 0, Misuse::Kind::misalignedFragment, {past, alignment});
    return &op + 1;
}

[[gnu::cold]] Value transposeIf(Builder& b, bool isWanted, Value value) {
    if (!isWanted) return value;
    const Value result = b.newRegister(Width::narrow);
    b.emit(Builder::operation("movmatrix"), {result}, {value});
    return result;
}

// A load gives its values, and a store takes them.
[[gnu::cold]] void emitShare(Builder& b, AccessKind kind, Type type, Value address, std::vector<Value> values) {
    Operation op = Builder::operation(kind == AccessKind::load ? "ld" : "st");
    op.mode.type = type;
    op.order.kind = kind;
    op.isCollective = true;
    if (kind == AccessKind::load) return b.emit(op, values, {address});
    values.insert(values.begin(), address);
    b.emit(op, {}, values);
}

[[gnu::cold]] void lowerMatrixRows(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const bool loads = mnemonic.name() == "ldmatrix";
    const bool transposes = mnemonic.take("trans");
    if (mnemonic.type() != Type::b16 || !mnemonic.take("m8n8")) throw Unsupported{};
    while (mnemonic.takeOneOf({"sync", "aligned", "x1", "x2", "x4"})) {
    }
    const Operands registers = itemsOf(operands.at(loads ? 0 : 1));
    if (registers.size() > 4) throw Unsupported{};
    Operation op = b.decoded;
    op.order.kind = loads ? AccessKind::load : AccessKind::store;
    std::vector<Value> addresses(registers.size());
    for (Value& address : addresses) address = b.newRegister(Width::wide);
    b.emit(op, addresses, {b.pointer(operands.at(loads ? 1 : 0), mnemonic.takeSpace())});
    for (size_t i = 0; i < registers.size(); i++) {
        const Value value =
            loads ? b.newRegister(Width::narrow) : transposeIf(b, transposes, b.read(registers[i], Type::b32));
        emitShare(b, op.order.kind, Type::b32, addresses[i], {value});
        if (loads) b.write(registers[i], transposeIf(b, transposes, value), Type::b32);
    }
}

[[gnu::cold]] void lowerTransposition(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    while (mnemonic.takeOneOf({"sync", "aligned", "m8n8", "trans"})) {
    }
    b.emitInto(b.decoded, operands.at(0), Type::b32, {b.read(operands.at(1), Type::b32)});
}

// The accesses of one wmma.load or wmma.store. In memory, a matrix is made of lines: its rows, or its columns.
class WmmaMove {
public:
    WmmaMove(Builder& b, const Fragment& fragment, bool byColumns, AccessKind kind, Value start, Value stride)
        : b_(b),
          fragment_(fragment),
          byColumns_(byColumns),
          kind_(kind),
          bits_(ptx::bitsOf(fragment.type)),
          stride_(stride) {
        const Fragment::Cell next = fragment.ofLane[1];
        const unsigned run = next.row + next.column;
        // Each lane's neighbouring elements lie along a line. Where they do not, 16-bit ones are transposed.
        const bool runsAlong = lineOf(next) == 0;
        transposes_ = !runsAlong && bits_ == 16;
        together_ = runsAlong || transposes_ ? run : 1;
        const Value lane{Value::Kind::special, Width::narrow, static_cast<uint64_t>(Special::lane)};
        const Value quad = b.compute("shr.u32", {lane, narrow(2)});
        const Value inQuad = b.compute("mul.lo.u32", {b.compute("and.b32", {lane, narrow(3)}), narrow(run)});
        first_ = runsAlong || transposes_ ? offset(start, quad, inQuad) : offset(start, inQuad, quad);
    }

    // Fills `registers` for a load.
    void emit(std::vector<Value>& registers) {
        const unsigned perRegister = fragment_.elementsPerRegister();
        const size_t distinct = fragment_.rows * fragment_.columns / warpSize;
        for (size_t element = 0; element < distinct; element += together_) {
            const Fragment::Cell cell = fragment_.ofElement[element];
            const Value at = offset(first_, narrow(lineOf(cell)), narrow(cell.row + cell.column - lineOf(cell)));
            Value* held = &registers[element / perRegister];
            if (together_ < perRegister) loadByte(at, *held, element % perRegister);
            else moveRegisters(at, std::span(held, together_ / perRegister));
        }
        for (size_t copy = distinct / perRegister; kind_ == AccessKind::load && copy < registers.size(); copy++)
            registers[copy] = registers[copy - distinct / perRegister];
    }

private:
    unsigned lineOf(Fragment::Cell cell) const { return byColumns_ ? cell.column : cell.row; }

    Value offset(Value from, Value lines, Value places) const {
        Value elements = b_.compute("mad.lo.s32", {lines, stride_, places});
        if (bits_ < 8) elements = b_.compute("shr.s32", {elements, narrow(std::countr_zero(8 / bits_))});
        return b_.compute("mad.wide.s32", {elements, narrow(std::max(bits_ / 8, 1U)), from});
    }

    void moveRegisters(Value at, std::span<Value> held) const {
        const Type type = registerTypeOf(fragment_.type);
        const bool loads = kind_ == AccessKind::load;
        for (Value& value : held) value = loads ? b_.newRegister(widthOf(type)) : transposeIf(b_, transposes_, value);
        emitShare(b_, kind_, type, at, {held.begin(), held.end()});
        if (loads) held[0] = transposeIf(b_, transposes_, held[0]);
    }

    void loadByte(Value at, Value& held, size_t place) const {
        if (bits_ != 8 || kind_ != AccessKind::load) throw Unsupported{};
        const Value byte = b_.newRegister(Width::narrow);
        emitShare(b_, kind_, Type::u8, at, {byte});
        held = place == 0 ? byte : b_.compute("bfi.b32", {byte, held, narrow(8 * place), narrow(8)});
    }

    Builder& b_;
    const Fragment& fragment_;
    const bool byColumns_;
    const AccessKind kind_;
    const unsigned bits_;
    const Value stride_;
    bool transposes_ = false;
    unsigned together_ = 1; // the elements of one access
    Value first_;           // the address of a lane's first
};

[[gnu::cold]] void lowerWmmaMove(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const bool loads = mnemonic.mentions(".load");
    const std::optional<unsigned> matrix = mnemonic.takeOneOf({"a", "b", "c", "d"});
    const bool byColumns = mnemonic.takeOneOf({"row", "col"}) == 1U;
    ProductShape shape = ProductShape::takenFrom(mnemonic);
    shape.isWmma = true;
    while (mnemonic.takeOneOf({"sync", "aligned"})) {
    }
    if (!matrix || mnemonic.type() == Type::none) throw Unsupported{};
    const Fragment& fragment = fragmentOf(shape, static_cast<Factor>(std::min(*matrix, 2U)), mnemonic.type());
    const unsigned lineLength = byColumns ? fragment.rows : fragment.columns;
    const Value start = b.pointer(operands.at(loads ? 1 : 0), mnemonic.takeSpace());
    const Value stride = operands.size() > 2 ? b.read(operands[2], Type::s32) : narrow(lineLength);
    Operation check = b.decoded;
    check.immediate = std::max(lineLength * ptx::bitsOf(fragment.type) / 8, 1U);
    b.emit(check, {}, {start, stride});

    std::vector<Value> registers =
        loads ? std::vector<Value>(fragment.registers()) : readRegistersOf(b, operands.at(1), fragment);
    WmmaMove(b, fragment, byColumns, loads ? AccessKind::load : AccessKind::store, start, stride).emit(registers);
    const Operands targets = itemsOf(operands[0]);
    for (size_t i = 0; loads && i < registers.size(); i++) b.write(targets.at(i), registers[i], Type::b32);
}

constexpr Entry fragmentMoveRows[] = {
    {{"ldmatrix", 75, Pipe::warp}, lowerMatrixRows, always<asWholeWarp<spreadRows>>},
    {{"stmatrix", 90, Pipe::warp}, lowerMatrixRows, always<asWholeWarp<spreadRows>>},
    {{"movmatrix", 75, Pipe::warp}, lowerTransposition, always<asWholeWarp<transposeMatrix>>},
    {{"wmma", 70, Pipe::warp},
     lowerWmmaMove,
     always<asWholeWarp<checkMatrix>>,
     [](Mnemonic& m, Mode&) { return m.takeOneOf({"load", "store"}).has_value(); }},
};

} // namespace

Family fragmentMoves() {
    return fragmentMoveRows;
}

} // namespace warpwise::isa
