// Reading textures, and reading and writing surfaces.
#include "simulator/isa/builder.h"
#include "simulator/isa/float_formats.h"
#include "simulator/machine/pieces.h"

#include <cmath>

namespace warpwise::isa {
namespace {

using ptx::Type;

// The variant. Any layer's number comes before the coordinates.
enum class Geometry : uint8_t { line, plane, space, lines, planes, cube, cubes };

Geometry geometryOf(const Op& op) {
    return static_cast<Geometry>(op.mode.variant);
}

bool hasLayers(Geometry geometry) {
    return geometry == Geometry::lines || geometry == Geometry::planes || geometry == Geometry::cubes;
}

constexpr unsigned coordinateCounts[] = {1, 2, 3, 2, 3, 3, 4};

// The first input is the handle.
const Texture& textureOf(Warp& warp, const Op& op, unsigned lane) {
    const Textures& textures = *warp.launch->device.textures;
    const auto found = textures.find(warp.read(op.in[0], lane));
    if (found == textures.end() || found->second.isSurface == op.order.isReadOnly)
        stopFor(warp, op, lane, Misuse::Kind::noTexture);
    return found->second;
}

// One lane's reading of a texture.
class Sample {
public:
    Sample(Warp& warp, const Op& op, unsigned lane)
        : warp_(warp), op_(op), lane_(lane), texture_(textureOf(warp, op, lane)) {
        const Geometry geometry = geometryOf(op);
        const size_t first = hasLayers(geometry) ? 2 : 1;
        std::array<float, 3> at{};
        for (size_t i = first; i < op.in.size(); i++)
            at[i - first] = std::bit_cast<float>(static_cast<uint32_t>(warp.read(op.in[i], lane)));
        const int64_t faces = geometry >= Geometry::cube ? 6 : 1;
        if (hasLayers(geometry))
            texel_[2] =
                std::min(static_cast<int64_t>(warp.read(op.in[1], lane) & 0xffff), texture_.size[2] / faces - 1) *
                faces;
        if (faces > 1) texel_[2] += projectOnCube(at);

        const bool takesTexels = op.mode.sourceType != Type::f32;
        for (size_t axis = 0; axis < (geometry == Geometry::space ? 3 : 2); axis++) {
            if (!takesTexels)
                std::tie(texel_[axis], far_[axis]) =
                    texture_.texelAt(axis, at[axis], texture_.filters || op.immediate != 0);
            else texel_[axis] = std::bit_cast<int32_t>(at[axis]);
        }
    }

    void run() {
        const std::array<unsigned, 8> weights = filterWeights(far_);
        std::array<std::array<double, 4>, 8> values{};
        for (unsigned corner = 0; corner < weights.size(); corner++) {
            if (op_.immediate != 0 ? corner < 4 : weights[corner] != 0) values[corner] = read(corner);
        }
        // The immediate of a gather is 1 more than its channel. It goes anticlockwise from the lower left.
        constexpr std::array<unsigned, 4> gathered = {2, 3, 1, 0};
        for (unsigned i = 0; i < op_.out.size(); i++) {
            double sum = op_.immediate != 0 ? values[gathered[i]][op_.immediate - 1] : 0;
            for (unsigned corner = 0; op_.immediate == 0 && corner < weights.size(); corner++)
                sum += values[corner][i] * weights[corner] / 256;
            warp_.write(op_.out[i], lane_, resultOf(sum));
            markUndefined(warp_, *warp_.context, op_.out[i], lane_, shadow_);
        }
    }

private:
    // Gives the face, and leaves the place on it.
    static int64_t projectOnCube(std::array<float, 3>& at) {
        const auto [x, y, z] = at;
        const int axis = std::fabs(z) >= std::max(std::fabs(x), std::fabs(y)) ? 2
                         : std::fabs(y) >= std::fabs(x)                       ? 1
                                                                              : 0;
        const int face = 2 * axis + (at[axis] < 0 ? 1 : 0);
        const float major = std::fabs(at[axis]);
        at = {(std::array{-z, z, x, x, x, -x}[face] / major + 1) / 2,
              (std::array{-y, -y, z, -z, -y, -y}[face] / major + 1) / 2, 0};
        return face;
    }

    // Integers that are read as fractions are filtered in 16 bits.
    double scale() const { return ptx::isSigned(texture_.channelType) ? 32767 : 65535; }

    double valueOf(uint64_t bits) const {
        const Type type = texture_.channelType;
        if (ptx::isFloat(type)) return decode(type, bits);
        const auto whole =
            static_cast<double>(ptx::isSigned(type) ? signExtend(bits, ptx::bitsOf(type)) : static_cast<int64_t>(bits));
        const auto largest = static_cast<double>(lowBits(ptx::bitsOf(type) - (ptx::isSigned(type) ? 1 : 0)));
        return texture_.readsNormalised ? std::max(whole / largest, -1.0) : whole;
    }

    uint64_t resultOf(double value) const {
        const Type type = texture_.channelType;
        if (ptx::isFloat(type)) return encode(Type::f32, decode(type, encode(type, value, Rounding::nearestAway)));
        if (!texture_.readsNormalised) return static_cast<uint64_t>(static_cast<int64_t>(value));
        return encode(Type::f32, texture_.filters ? std::floor(value * scale() + 0.5) / scale() : value);
    }

    std::array<double, 4> read(unsigned corner) {
        std::array<double, 4> channels{};
        std::array<std::optional<int64_t>, 3> at;
        for (size_t axis = 0; axis < at.size(); axis++)
            at[axis] = texture_.bringInside(axis, texel_[axis] + (corner >> axis & 1));
        if (!at[0] || !at[1] || !at[2]) {
            const bool isReal = ptx::isFloat(texture_.channelType) || texture_.readsNormalised;
            for (unsigned i = 0; i < texture_.channels && !texture_.isLinearMemory; i++)
                channels[i] = isReal ? decode(Type::f32, texture_.borderColour[i]) : texture_.borderColour[i];
            return channels;
        }
        PieceFinder finder(warp_, op_, AccessKind::load);
        finder.add(lane_, texture_.rowAddress(*at[1], *at[2]) + *at[0] * texture_.texelBytes(), texture_.texelBytes(),
                   0, 1);
        finder.notify();
        const unsigned size = ptx::bytesOf(texture_.channelType);
        for (const Piece& piece : finder.pieces) {
            for (unsigned byte = 0; byte < piece.size; byte += size) {
                const Shadow shadow =
                    shadowOfMemory(warp_, warp_.siteOf(op_), {piece.region, &piece.region->description}, lane_,
                                   piece.offset + byte, size);
                if (shadow.bits != 0)
                    shadow_ = {allLanes,
                               warp_.launch->origins.computedWith(shadow.origin, warp_.siteOf(op_).location())};
                uint64_t bits = 0;
                std::memcpy(&bits, piece.region->data + piece.offset + byte, size);
                channels[(piece.inPayload + byte) / size] = valueOf(bits);
            }
        }
        return channels;
    }

    Warp& warp_;
    const Op& op_;
    const unsigned lane_;
    const Texture& texture_;
    std::array<int64_t, 3> texel_{};
    std::array<unsigned, 3> far_{};
    Shadow shadow_;
};

const Op* sampleTexture(Warp& warp, const Op& op) {
    for (const Ref input : op.in) requireDefined(warp, op, input, Use::address);
    for (const unsigned lane : EachLane(warp.active)) Sample(warp, op, lane).run();
    return &op + 1;
}

// In the order in which lowerSurface names them.
enum class PastTheEdge : uint8_t { trap, clamp, zero };

// Gives each lane the address that it accesses on a surface, or 0 for none. The last two inputs are the size of the
// access and a PastTheEdge.
const Op* locateOnSurface(Warp& warp, const Op& op) {
    for (const Ref input : op.in) requireDefined(warp, op, input, Use::address);
    const std::span<const Ref> coordinates = op.in.subspan(1, op.in.size() - 3);
    const auto size = static_cast<int64_t>(warp.read(op.in.last(2)[0], 0));
    const auto rule = static_cast<PastTheEdge>(warp.read(op.in.back(), 0));
    for (const unsigned lane : EachLane(warp.active)) {
        const Texture& surface = textureOf(warp, op, lane);
        std::array<int64_t, 3> at{};
        const size_t first = hasLayers(geometryOf(op)) ? 1 : 0;
        for (size_t i = 0; i < coordinates.size(); i++)
            at[i < first ? 2 : i - first] = signExtend(warp.read(coordinates[i], lane), 32);
        const int64_t rowBytes = surface.size[0] * surface.texelBytes();
        const std::array last = {std::max<int64_t>(rowBytes / size - 1, 0) * size, surface.size[1] - 1,
                                 surface.size[2] - 1};
        if (at[0] % size != 0) stopFor(warp, op, lane, Misuse::Kind::misalignedOnSurface, {at[0], size});
        std::array<int64_t, 3> inside{};
        for (size_t axis = 0; axis < at.size(); axis++) inside[axis] = std::clamp<int64_t>(at[axis], 0, last[axis]);
        if (inside != at && rule == PastTheEdge::trap)
            stopFor(warp, op, lane, Misuse::Kind::offTheSurface, {at[0], at[1], rowBytes});
        warp.write(
            op.out[0], lane,
            inside != at && rule == PastTheEdge::zero ? 0 : surface.rowAddress(inside[1], inside[2]) + inside[0]);
    }
    warp.shadows.clear(*warp.context, op.out[0], warp.active);
    return &op + 1;
}

// Takes the geometry, and gives the handle and the coordinates.
[[gnu::cold]] std::vector<Value> readPlace(Builder& b, Mnemonic& mnemonic, Operation& op, const ptx::Operand& place) {
    const std::optional<unsigned> geometry = mnemonic.takeOneOf({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    if (!geometry || place.items.size() != 2) throw Unsupported{};
    op.mode.variant = static_cast<uint8_t>(*geometry);
    std::vector<Value> inputs{b.read(place.items[0], Type::b64)};
    const Operands coordinates = itemsOf(place.items[1]);
    for (size_t i = 0; i < coordinateCounts[*geometry]; i++) inputs.push_back(b.read(coordinates.at(i), Type::f32));
    return inputs;
}

// A texture has one level here, so a level of detail or a gradient changes nothing.
[[gnu::cold]] void lowerTexture(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    Operation op = b.decoded;
    op.order.isReadOnly = true;
    op.mode.sourceType = mnemonic.type(1);
    if (const std::optional<unsigned> channel = mnemonic.takeOneOf({"r", "g", "b", "a"})) op.immediate = *channel + 1;
    const size_t more = mnemonic.takeOneOf({"base", "level", "grad"}).value_or(0);
    if (!mnemonic.take("v4") || ptx::bitsOf(op.mode.type) != 32 || operands.size() != 2 + more ||
        operands[0].items.size() != 4)
        throw Unsupported{};
    std::vector<Value> inputs = readPlace(b, mnemonic, op, operands[1]);
    b.emitInto(op, operands[0], Type::b32, std::move(inputs));
}

// The access itself is an ordinary one.
[[gnu::cold]] void lowerSurface(Builder& b, Mnemonic& mnemonic, const Operands& operands) {
    const bool loads = mnemonic.name() == "suld";
    const Type type = mnemonic.type();
    const std::optional<unsigned> rule = mnemonic.takeOneOf({"trap", "clamp", "zero"});
    const Operands registers = itemsOf(operands.at(loads ? 0 : 1));
    if (!rule || !mnemonic.take("b") || ptx::bytesOf(type) == 0 || !std::has_single_bit(registers.size()) ||
        registers.size() > 4)
        throw Unsupported{};
    while (mnemonic.takeOneOf({"v2", "v4", "ca", "cg", "cs", "cv", "wb", "wt"})) {
    }
    Operation op = b.decoded;
    std::vector<Value> inputs = readPlace(b, mnemonic, op, operands.at(loads ? 1 : 0));
    if (op.mode.variant >= static_cast<uint8_t>(Geometry::cube)) throw Unsupported{};
    inputs.insert(inputs.end(), {narrow(registers.size() * ptx::bytesOf(type)), narrow(*rule)});
    const Value at = b.newRegister(Width::wide);
    b.emit(op, {at}, inputs);

    std::vector<Value> values = loads ? std::vector<Value>() : b.readAll(operands[1], type);
    while (values.size() < registers.size())
        b.copy(values.emplace_back(b.newRegister(widthOf(type))), constant(widthOf(type), 0));
    const Value isInside = b.compute("setp.ne.u64", {at, constant(Width::wide, 0)});
    const uint32_t inside = b.newBlock();
    const uint32_t after = b.newBlock();
    b.endBlock({inside, after}, isInside, notInSource);
    b.block = inside;
    Operation access = Builder::operation(loads ? "ld" : "st");
    access.mode.type = type;
    access.order.kind = loads ? AccessKind::load : AccessKind::store;
    std::vector<Value> accessInputs{at};
    if (!loads) accessInputs.insert(accessInputs.end(), values.begin(), values.end());
    b.emit(access, loads ? values : std::vector<Value>(), accessInputs);
    b.endBlock({after});
    b.block = after;
    for (size_t i = 0; loads && i < registers.size(); i++) b.write(registers[i], values[i], type);
}

constexpr Entry textureRows[] = {
    {{"tex", 10, Pipe::texture}, lowerTexture, always<sampleTexture>},
    {{"tld4", 20, Pipe::texture}, lowerTexture, always<sampleTexture>},
    {{"suld", 20, Pipe::texture}, lowerSurface, always<locateOnSurface>},
    {{"sust", 20, Pipe::texture}, lowerSurface, always<locateOnSurface>},
};

} // namespace

Family textureInstructions() {
    return textureRows;
}

} // namespace warpwise::isa
