// Counts, drops, tokens and pending counts of an mbarrier, and tests that find its phase still open.
#include "../hopper.h"

__device__ unsigned hasEnded(unsigned barrier, uint64_t token) {
    unsigned done;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(done) : "r"(barrier), "l"(token) : "memory");
    return done;
}

__global__ void steps() {
    __shared__ uint64_t barrier;
    const unsigned at = inShared(&barrier);
    uint64_t token;
    unsigned pending;
    initBarrier(&barrier, 10);
    asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 3;" : "=l"(token) : "r"(at) : "memory");
    asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(at) : "memory");
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(pending) : "l"(token));
    printf("%u were pending, and the phase has ended: %u\n", pending, hasEnded(at, token));
    asm volatile("mbarrier.expect_tx.relaxed.cta.shared.b64 [%0], 48;" ::"r"(at) : "memory");
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1], 5;" : "=l"(token) : "r"(at) : "memory");
    printf("with bytes to come: %u\n", hasEnded(at, token));
    asm volatile("mbarrier.complete_tx.relaxed.cta.shared.b64 [%0], 48;" ::"r"(at) : "memory");
    printf("once they have: %u\n", hasEnded(at, token));
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1], 7;" : "=l"(token) : "r"(at) : "memory");
    printf("seven of eight: %u\n", hasEnded(at, token));
    arrive(&barrier);
    printf("eight of eight: %u\n", hasEnded(at, token));
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(at) : "memory");
}

int main() {
    steps<<<1, 1>>>();
    OK(cudaDeviceSynchronize());
}
