#include "simulator/isa/translate.h"

#include "simulator/ir/passes.h"

namespace warpwise::isa {

std::unique_ptr<Routine> translate(Image& image, const ptx::Function& function) {
    static const Opcode& multiplyAdd = *decodeArithmetic("mad.wide.s32").value_or(Operation()).opcode;
    ir::Function lowered = lower(image, function);
    markUndefinedRegisters(lowered, *findOpcode("undefine"));
    if (!image.device().showsEveryLine) simplify(lowered, multiplyAdd);
    std::unique_ptr<Routine> routine = assemble(lowered);
    if (const device::ResourcesByKernel* all = image.options().resources; all && all->contains(function.name))
        routine->stackBytesOnGpu = all->find(function.name)->second.stackBytes;
    return routine;
}

} // namespace warpwise::isa
