// From a PTX function to the Ops that the machine runs, by way of the IR.
#pragma once

#include "simulator/isa/table.h"
#include "simulator/machine/image.h"

namespace warpwise::isa {

ir::Function lower(Image& image, const ptx::Function& function);
std::unique_ptr<Routine> assemble(const ir::Function& function);
// Both, with the IR's passes between them. This is an Image's Translator.
std::unique_ptr<Routine> translate(Image& image, const ptx::Function& function);

} // namespace warpwise::isa
