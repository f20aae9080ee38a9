#include "simulator/ptx/types.h"

#include <algorithm>
#include <array>

namespace warpwise::ptx {
namespace {

template <class Enum, size_t Count>
std::optional<Enum> lookUp(const std::array<std::string_view, Count>& names, std::string_view name) {
    const auto found = std::find(names.begin() + 1, names.end(), name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Enum>(found - names.begin());
}

} // namespace

std::optional<Type> typeNamed(std::string_view name) {
    static constexpr std::array<std::string_view, 30> names = {
        "",     "pred", "b8",     "b16",  "b32",    "b64",   "u8",    "u16", "u32",  "u64",
        "s8",   "s16",  "s32",    "s64",  "f16",    "f16x2", "f32",   "f64", "bf16", "bf16x2",
        "tf32", "e4m3", "e4m3x2", "e5m2", "e5m2x2", "u16x2", "s16x2", "u4",  "s4",   "b1"};
    return lookUp<Type>(names, name);
}

std::optional<Space> spaceNamed(std::string_view name) {
    static constexpr std::array<std::string_view, 7> names = {"", "reg", "global", "shared", "local", "const", "param"};
    return lookUp<Space>(names, name);
}

} // namespace warpwise::ptx
