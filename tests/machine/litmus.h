// Small kernels in which single threads access memory and synchronise, and a judge of whether they race that follows
// the definitions of PTX's memory model by brute force.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpwise::testing {

constexpr unsigned litmusBlocks = 3;
constexpr unsigned litmusThreads = 96;

struct Actor {
    unsigned block = 0, thread = 0;
    bool operator==(const Actor&) const = default;
};

// Actions are listed in an order in which they can happen.
struct Action {
    enum class Kind : uint8_t {
        load,
        store,
        raise, // an atomic store of 1
        add,   // an atomic addition of 1
        await, // atomic loads, until all raises and additions before it have happened
        fence,
        blockBarrier,
        warpBarrier, // of the actor and `other`, in one warp
        pairBarrier, // of the actor's warp and that of `other`
        arrival      // the same, but the actor's warp does not wait
    };

    Kind kind = Kind::load;
    Actor actor;
    unsigned place = 0;
    bool acquires = false, releases = false;
    bool isForBlock = false; // its scope
    Actor other{};
};

using Litmus = std::vector<Action>;

std::string ptxOf(const Litmus& litmus);
bool racesByDefinition(const Litmus& litmus);

} // namespace warpwise::testing
