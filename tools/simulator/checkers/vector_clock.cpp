#include "simulator/checkers/vector_clock.h"

#include <array>
#include <bit>

namespace warpwise::checkers {

struct VectorClock::Node {
    Agent prefix; // a leaf's agent, or the bits above `bit` that all below here share
    uint64_t bit; // in which the two branches differ; 0 for a leaf
    Time time;
    std::array<Tree, 2> branches;

    bool spans(Agent agent) const { return bit != 0 && (agent & ~(bit | (bit - 1))) == prefix; }
    size_t sideOf(Agent agent) const { return (agent & bit) != 0 ? 1 : 0; }
};

Time VectorClock::operator[](Agent agent) const {
    const Node* node = root_.get();
    while (node != nullptr && node->bit != 0) node = node->branches[node->sideOf(agent)].get();
    return node != nullptr && node->prefix == agent ? node->time : 0;
}

void VectorClock::advance(Agent agent, Time time) {
    if ((*this)[agent] < time) root_ = merged(root_, std::make_shared<const Node>(Node{agent, 0, time, {}}));
}

// Gives one of the two themselves wherever it can, which is what keeps branches shared.
VectorClock::Tree VectorClock::merged(const Tree& a, const Tree& b) {
    if (a == nullptr || a == b) return b;
    if (a->bit < b->bit) return merged(b, a);
    Node result = {a->prefix, a->bit, 0, {}};
    if (a->bit == b->bit && a->prefix == b->prefix) {
        if (a->bit == 0) return a->time > b->time ? a : b;
        result.branches = {merged(a->branches[0], b->branches[0]), merged(a->branches[1], b->branches[1])};
        if (result.branches == b->branches) return b;
    } else if (a->spans(b->prefix)) {
        result.branches = a->branches;
        Tree& branch = result.branches[a->sideOf(b->prefix)];
        branch = merged(branch, b);
    } else {
        result.bit = std::bit_floor(a->prefix ^ b->prefix);
        result.prefix = a->prefix & ~(result.bit | (result.bit - 1));
        result.branches[result.sideOf(a->prefix)] = a;
        result.branches[result.sideOf(b->prefix)] = b;
    }
    return result.branches == a->branches ? a : std::make_shared<const Node>(std::move(result));
}

} // namespace warpwise::checkers
