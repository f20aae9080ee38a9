// Work on all lanes that compilers do not turn into the few vector instructions that it is.
#pragma once

#include "simulator/machine/lanes.h"

namespace warpwise::machine {

// All ones for true, and zero for false.
using LaneFlags = Lanes<uint32_t>;

inline LaneMask portableMaskOf(const LaneFlags& flags) {
    LaneMask mask = 0;
    for (unsigned i = 0; i < warpSize; i++) mask |= flags[i] & laneBits<uint32_t>[i];
    return mask;
}

inline LaneMask maskOf(const LaneFlags& flags) {
// Builtins, since <immintrin.h> takes longer to read than most of our files.
#if defined(__AVX512DQ__)
    using Sixteen = int __attribute__((vector_size(64)));
    Sixteen low;
    Sixteen high;
    std::memcpy(&low, &flags[0], sizeof low);
    std::memcpy(&high, &flags[16], sizeof high);
    return static_cast<LaneMask>(__builtin_ia32_cvtd2mask512(high)) << 16 | __builtin_ia32_cvtd2mask512(low);
#elif defined(__AVX__)
    using Eight = float __attribute__((vector_size(32)));
    LaneMask mask = 0;
    for (unsigned first = 0; first < warpSize; first += 8) {
        Eight part;
        std::memcpy(&part, &flags[first], sizeof part);
        mask |= static_cast<LaneMask>(__builtin_ia32_movmskps256(part)) << first;
    }
    return mask;
#else
    return portableMaskOf(flags);
#endif
}

template <class Test>
[[gnu::always_inline]] inline LaneMask lanesWhere(Test holds) {
    alignas(cacheLine) LaneFlags flags;
    for (unsigned i = 0; i < warpSize; i++) flags[i] = holds(i) ? ~0U : 0U;
    return maskOf(flags);
}

inline void portablePermute(uint32_t* __restrict row, const uint32_t* __restrict words,
                            const Lanes<uint32_t>& indices) {
    for (unsigned i = 0; i < warpSize; i++) row[i] = words[indices[i]];
}

// Each lane picks one of 32 words.
[[gnu::always_inline]] inline void permute(uint32_t* row, const uint32_t* words, const Lanes<uint32_t>& indices) {
#if defined(__AVX512F__) && !defined(__clang__)
    using Sixteen = uint32_t __attribute__((vector_size(64), aligned(4)));
    const auto* from = reinterpret_cast<const Sixteen*>(words);
    const auto* picks = reinterpret_cast<const Sixteen*>(indices.data());
    for (const unsigned half : {0, 1})
        reinterpret_cast<Sixteen*>(row)[half] = __builtin_shuffle(from[0], from[1], picks[half]);
#else
    portablePermute(row, words, indices);
#endif
}

} // namespace warpwise::machine
