// PTX's data types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpwise::ptx {

// clang-format off
enum class Type : uint8_t {
    none, pred, b8, b16, b32, b64, u8, u16, u32, u64, s8, s16, s32, s64,
    f16, f16x2, f32, f64, bf16, bf16x2, tf32, e4m3, e4m3x2, e5m2, e5m2x2,
    u16x2, s16x2, u4, s4, b1
};
// clang-format on

enum class Space : uint8_t { generic, reg, global, shared, local, constant, param };

// Names come without their leading dot.
std::optional<Type> typeNamed(std::string_view name);
std::optional<Space> spaceNamed(std::string_view name);

constexpr unsigned bitsOf(Type type) {
    constexpr uint8_t bits[] = {0,  1,  8,  16, 32, 64, 8, 16, 32, 64, 8,  16, 32, 64, 16,
                                32, 32, 64, 16, 32, 32, 8, 16, 8,  16, 32, 32, 4,  4,  1};
    return bits[static_cast<unsigned>(type)];
}
constexpr unsigned bytesOf(Type type) {
    return bitsOf(type) / 8;
}
constexpr bool isSigned(Type type) {
    return (type >= Type::s8 && type <= Type::s64) || type == Type::s4;
}
constexpr bool isInteger(Type type) {
    return type >= Type::b8 && type <= Type::s64;
}
constexpr bool isFloat(Type type) {
    return type >= Type::f16 && type <= Type::e5m2x2;
}
// Each half of a pair, or else the type itself.
constexpr Type elementOf(Type type) {
    switch (type) {
        case Type::f16x2: return Type::f16;
        case Type::bf16x2: return Type::bf16;
        case Type::e4m3x2: return Type::e4m3;
        case Type::e5m2x2: return Type::e5m2;
        case Type::u16x2: return Type::u16;
        case Type::s16x2: return Type::s16;
        default: return type;
    }
}
constexpr bool isPair(Type type) {
    return elementOf(type) != type;
}

} // namespace warpwise::ptx
