// An opcode such as "cvt.rzi.ftz.s32.f32", taken apart. A decoder takes each modifier that it understands, so one
// that is left over makes the instruction unsupported instead of silently wrong.
#pragma once

#include "simulator/machine/program.h"

#include <initializer_list>

namespace warpwise::machine::ops {

class Opcode {
public:
    explicit Opcode(std::string_view text);

    std::string_view text() const { return text_; }
    std::string_view name() const { return name_; }
    ptx::Type type(size_t index = 0) const { return index < types_.size() ? types_[index] : ptx::Type::none; }

    bool take(std::string_view modifier);
    std::optional<unsigned> takeOneOf(std::initializer_list<std::string_view> choices);
    std::optional<std::string_view> takeAny();
    ptx::Space takeSpace();
    bool understood() const { return modifiers_.empty(); }

private:
    std::string_view text_;
    std::string_view name_;
    std::vector<ptx::Type> types_;
    std::vector<std::string_view> modifiers_;
};

} // namespace warpwise::machine::ops
