// For each agent, the time before which its accesses are ordered before some moment. An agent is whatever acts in an
// order of its own: a thread, or a warp or a block up to where it met.
//
// A launch has millions of agents, and a clock mostly differs little from the one that it was made from. So a clock
// is an immutable radix tree that shares its branches, and a join visits only those that differ.
#pragma once

#include <cstdint>
#include <memory>

namespace warpwise::checkers {

using Time = uint64_t;
using Agent = uint64_t;

class VectorClock {
public:
    bool empty() const { return root_ == nullptr; }
    // Cheap, and may be false for equal clocks that were made apart.
    bool isSameAs(const VectorClock& other) const { return root_ == other.root_; }

    Time operator[](Agent agent) const;
    void advance(Agent agent, Time time);
    void join(const VectorClock& other) {
        if (!other.empty() && !isSameAs(other)) root_ = merged(root_, other.root_);
    }

private:
    struct Node;
    using Tree = std::shared_ptr<const Node>;

    static Tree merged(const Tree& a, const Tree& b);

    Tree root_;
};

} // namespace warpwise::checkers
