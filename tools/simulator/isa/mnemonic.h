// A mnemonic such as "cvt.rzi.ftz.s32.f32", taken apart. A decoder takes each modifier that it understands, so one
// that is left over makes the instruction unsupported instead of silently wrong.
#pragma once

#include "simulator/ptx/types.h"

#include <initializer_list>
#include <string>
#include <vector>

namespace warpwise::isa {

class Mnemonic {
public:
    explicit Mnemonic(std::string_view text);

    std::string_view text() const { return text_; }
    std::string_view name() const { return name_; }
    std::string lastPart() const { return std::string(text_.substr(text_.rfind('.'))); } // ".f32"
    ptx::Type type(size_t index = 0) const { return index < types_.size() ? types_[index] : ptx::Type::none; }

    bool take(std::string_view modifier);
    bool mentions(std::string_view part) const { return text_.find(part) != std::string_view::npos; }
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

} // namespace warpwise::isa
