// The Handlers that do more than arithmetic, with the operands that each expects.
#pragma once

#include "simulator/machine/program.h"

namespace warpwise::machine {
struct Block;
}

namespace warpwise::machine::ops {

// control.cpp
enum class BranchWhen : uint8_t { always, isTrue, isFalse };
constexpr uint8_t notInSource = 1; // the variant of a branch that stands for a guard or a jump table
Handler branch(BranchWhen when, bool backward);
const Op* call(Warp&, const Op&);         // lists; immediate: the callee
const Op* callIndirect(Warp&, const Op&); // lists, whose last input is the callee's address
const Op* leave(Warp&, const Op&);        // lists: the results
const Op* exitThread(Warp&, const Op&);
const Op* trap(Warp&, const Op&);
const Op* unsupported(Warp&, const Op&); // immediate: the routine's message

// state.cpp
const Op* undefine(Warp&, const Op&); // variant: 1 for a variable, 0 for what may be a struct's padding
const Op* frameAddress(Warp&, const Op&);
const Op* parameterAddress(Warp&, const Op&);
const Op* readClock(Warp&, const Op&);
const Op* readActiveMask(Warp&, const Op&);
const Op* sleep(Warp&, const Op&);
const Op* fence(Warp&, const Op&);

// load_store.cpp and atomic.cpp. The first input is a generic address, and immediate an offset from it.
Handler load(ptx::Type type);
Handler store(ptx::Type type);
enum class AtomicOperation : uint8_t {
    add,
    minimum,
    maximum,
    increment,
    decrement,
    bitAnd,
    bitOr,
    bitXor,
    exchange,
    compareAndSwap
};
const Op* atomic(Warp&, const Op&);

// builtins.cpp: the functions that a module declares and the driver provides. Null for an unknown one.
Handler builtin(std::string_view name);

// warp_sync.cpp. The first input is the mask.
enum class WarpOperation : uint8_t {
    shuffleUp,
    shuffleDown,
    shuffleButterfly,
    shuffleIndex,
    voteAll,
    voteAny,
    voteUniform,
    voteBallot,
    matchAny,
    matchAll,
    sync
};
const Op* warpSync(Warp&, const Op&);
bool completeWarpSyncs(Warp& warp);
// For lanes whose mask names others that will never come. False when there are none.
bool forceWarpSyncs(Warp& warp);

// barrier.cpp. The inputs are the barrier's number, a thread count or 0, and for a reduction a predicate.
enum class BarrierOperation : uint8_t { count, all, any, sync, arrive };
const Op* barrier(Warp&, const Op&);
bool releaseBarriers(Block& block);
// Every thread of the block waits, and nothing can be released.
void breakDeadlock(Block& block);

} // namespace warpwise::machine::ops
