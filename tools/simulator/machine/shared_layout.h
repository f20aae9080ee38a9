// Where the shared arrays of a launch lie in the 32-bit shared window.
//
// Each usually has a slot to itself, far from the others. A wgmma descriptor holds only 18 bits of an address, so in a
// module with wgmma the arrays lie close together instead, as on a GPU. In a module with mapa, the top bits of an
// address can name another block of the cluster.
#pragma once

#include "simulator/machine/image.h"

namespace warpwise::machine {

class SharedLayout {
public:
    explicit SharedLayout(const Image& image) : image_(image) {}

    // The generic address of one of the image's arrays, which has `bytes` in this launch.
    uint64_t place(uint64_t array, uint64_t bytes);

    // The array that an address is in or has strayed from, whichever block it names. There may be no such array.
    uint64_t arrayAt(uint64_t at) const;

    // Nothing for an address in the thread's own block.
    std::optional<unsigned> rankAt(uint64_t at) const;
    uint64_t inOwnBlock(uint64_t at) const;
    uint64_t inBlock(uint64_t at, uint64_t rank) const;

private:
    struct Placed {
        uint64_t array, start, end;
    };

    const Image& image_;
    std::vector<Placed> packed_; // in the order of their addresses
};

} // namespace warpwise::machine
