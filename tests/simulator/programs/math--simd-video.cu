// Packed byte and halfword intrinsics over hashed inputs, each folded into a checksum.
#include <cstdio>
#define OPS(X) \
    X(__vadd4(a, b)) X(__vaddss4(a, b)) X(__vaddus2(a, b)) X(__vsubss2(a, b)) X(__vsubus4(a, b)) \
    X(__vabsdiffu4(a, b)) X(__vabsdiffs2(a, b)) X(__vabsdiffs4(a, b)) X(__vavgs4(a, b)) X(__vavgu2(a, b)) \
    X(__vhaddu4(a, b)) X(__vcmpgts4(a, b)) X(__vcmpleu2(a, b)) X(__vseteq4(a, b)) X(__vsetlts2(a, b)) \
    X(__vmaxs4(a, b)) X(__vminu2(a, b)) X(__vsadu4(a, b)) X(__vsads2(a, b)) X(__vabsss4(a)) X(__vnegss2(a)) \
    X(__dp4a((int)a, (int)b, 7)) X(__dp4a(a, b, 1u)) X(__dp2a_lo((int)a, (int)b, 3)) X(__dp2a_hi(a, b, 3u)) \
    X(__vimax3_s32(a, b, 5)) X(__viaddmin_s16x2_relu(a, b, a)) X(__usad(a, b, 2)) X(__rhadd(a, b))
#define NAME(f) #f,
const char *names[] = {OPS(NAME)};
constexpr int count = sizeof names / sizeof *names;
__device__ unsigned sums[count];
__device__ unsigned mix(unsigned x) {
    x = (x ^ 61) ^ (x >> 16);
    x *= 9;
    x ^= x >> 4;
    x *= 0x27d4eb2d;
    return x ^ (x >> 15);
}
__global__ void run() {
    unsigned t = threadIdx.x, a = mix(t), b = mix(t + 99), k = 0;
    if (t < 4) {
        a = 0x80808000u >> 8 * t;
        b = t & 1 ? a : 0x7fff7f7f;
    }
#define FOLD(f) atomicAdd(&sums[k++], (unsigned)(f) * (2 * t + 1));
    OPS(FOLD)
}
int main() {
    unsigned h[count];
    run<<<1, 96>>>();
    if (cudaMemcpyFromSymbol(h, sums, sizeof h)) {
        puts("failed");
        return 1;
    }
    for (int i = 0; i < count; i++)
        printf("%-34s %08x\n", names[i], h[i]);
    return 0;
}
