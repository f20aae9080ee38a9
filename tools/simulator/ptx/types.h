// PTX's data types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpwise::ptx {

enum class Type : uint8_t { none, pred, b8, b16, b32, b64, u8, u16, u32, u64, s8, s16, s32, s64, f16, f16x2, f32, f64 };

enum class Space : uint8_t { generic, reg, global, shared, local, constant, param };

// Names come without their leading dot.
std::optional<Type> typeNamed(std::string_view name);
std::optional<Space> spaceNamed(std::string_view name);

constexpr unsigned bitsOf(Type type) {
    constexpr uint8_t bits[] = {0, 1, 8, 16, 32, 64, 8, 16, 32, 64, 8, 16, 32, 64, 16, 32, 32, 64};
    return bits[static_cast<unsigned>(type)];
}
constexpr unsigned bytesOf(Type type) {
    return bitsOf(type) / 8;
}
constexpr bool isSigned(Type type) {
    return type >= Type::s8 && type <= Type::s64;
}
constexpr bool isInteger(Type type) {
    return type >= Type::b8 && type <= Type::s64;
}
constexpr bool isFloat(Type type) {
    return type >= Type::f16;
}

} // namespace warpwise::ptx
