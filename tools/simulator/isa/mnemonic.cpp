#include "simulator/isa/mnemonic.h"

#include <algorithm>

namespace warpwise::isa {

Mnemonic::Mnemonic(std::string_view text) : text_(text), name_(text.substr(0, text.find('.'))) {
    for (const std::string_view name : {"st.async", "red.async"}) { // which have little in common with st and red
        if (text.starts_with(name)) name_ = name;
    }
    for (std::string_view rest = text.substr(name_.size()); !rest.empty();) {
        const std::string_view part = rest.substr(1, rest.find('.', 1) - 1);
        rest.remove_prefix(part.size() + 1);
        const bool isCacheHint = part.starts_with("L1::") || part.starts_with("L2::");
        if (const auto type = ptx::typeNamed(part)) types_.push_back(*type);
        else if (part.starts_with("shared::") || part.starts_with("param::"))
            modifiers_.push_back(part.substr(0, part.find(':')));
        else if (!isCacheHint) modifiers_.push_back(part);
    }
}

bool Mnemonic::take(std::string_view modifier) {
    const auto found = std::ranges::find(modifiers_, modifier);
    if (found == modifiers_.end()) return false;
    modifiers_.erase(found);
    return true;
}

std::optional<unsigned> Mnemonic::takeOneOf(std::initializer_list<std::string_view> choices) {
    unsigned index = 0;
    for (const std::string_view choice : choices) {
        if (take(choice)) return index;
        index++;
    }
    return std::nullopt;
}

std::optional<std::string_view> Mnemonic::takeAny() {
    if (modifiers_.empty()) return std::nullopt;
    const std::string_view first = modifiers_.front();
    modifiers_.erase(modifiers_.begin());
    return first;
}

ptx::Space Mnemonic::takeSpace() {
    const std::optional<unsigned> space = takeOneOf({"global", "shared", "local", "const", "param"});
    return space ? static_cast<ptx::Space>(static_cast<unsigned>(ptx::Space::global) + *space) : ptx::Space::generic;
}

} // namespace warpwise::isa
