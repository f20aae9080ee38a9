// Lesson 51's ladder: causal attention in bfloat16, with heads of 128 numbers. Each array is [head][token][HEAD_DIM].
// Its yardstick is bench/gpu/attention.py. On an H100:
// nvcc -O3 -gencode=arch=compute_90a,code=sm_90a -Icommon solutions/51-tensor-attention/ladder/ladder.cu
// ./a.out [HEADS [TOKENS]]
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <future>
#include <numeric>
#include <vector>

#include "../../46-wgmma/ladder/hopper.h"
#include "ladder.h"

constexpr int HEAD_DIM = 128;
constexpr float SCALE = 0.12751743f; // log2(e) / sqrt(HEAD_DIM), since the hardware raises 2 to a power, and not e.

// ---- The softmax, which is the same for mma.sync and wgmma since both lay out a warp's results alike

// One instruction. exp2f adds more, for results too small to matter here.
__device__ float twoToThe(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// Hides the keys that come after their query. The warp's first query is `lead` tokens after the first key.
template <int N>
__device__ void mask(float (&scores)[N], int lead) {
#pragma unroll
    for (int i = 0; i < N; i++) {
        if (colOf(i) > lead + rowOf(i)) scores[i] = -INFINITY;
    }
}

// A lane's part in two rows.
struct Softmax {
    float largest[2] = {-FLT_MAX, -FLT_MAX}, sum[2] = {}, correction[2] = {};

    // Turns scores into weights. It leaves the mix alone, which a product may still be using.
    template <int N>
    __device__ void weigh(float (&scores)[N]) {
        float next[2] = {largest[0], largest[1]};
#pragma unroll
        for (int i = 0; i < N; i++) next[halfOf(i)] = fmaxf(next[halfOf(i)], scores[i]);
#pragma unroll
        for (int r = 0; r < 2; r++) {
            next[r] = fmaxf(next[r], __shfl_xor_sync(ALL_LANES, next[r], 1));
            next[r] = fmaxf(next[r], __shfl_xor_sync(ALL_LANES, next[r], 2));
            correction[r] = twoToThe((largest[r] - next[r]) * SCALE);
            largest[r] = next[r];
            sum[r] *= correction[r];
        }
#pragma unroll
        for (int i = 0; i < N; i++) {
            scores[i] = twoToThe(fmaf(scores[i], SCALE, -largest[halfOf(i)] * SCALE));
            sum[halfOf(i)] += scores[i];
        }
    }

    // Brings the mix to the scale of the latest weights.
    __device__ void correct(float (&mix)[HEAD_DIM / 2]) const {
#pragma unroll
        for (int i = 0; i < HEAD_DIM / 2; i++) mix[i] *= correction[halfOf(i)];
    }

    __device__ void finish(float (&mix)[HEAD_DIM / 2]) {
#pragma unroll
        for (int r = 0; r < 2; r++) {
            sum[r] += __shfl_xor_sync(ALL_LANES, sum[r], 1);
            sum[r] += __shfl_xor_sync(ALL_LANES, sum[r], 2);
            correction[r] = 1.0f / sum[r];
        }
        correct(mix);
    }
};

// Each four of the packed registers are an A fragment, for 16 keys.
template <int N>
__device__ void packAll(unsigned (&packed)[N], const float (&weights)[2 * N]) {
#pragma unroll
    for (int i = 0; i < N; i++) packed[i] = pack(weights[2 * i], weights[2 * i + 1]);
}

// ---- The exercise's kernel, which here takes all 64 keys of a tile at once

constexpr int SMALL_TILE = 64;

__device__ int swizzled(int row, int col) {
    return row * HEAD_DIM + (col ^ row % 8 * 8);
}

// Loads the 16 x 16 square of a tile that starts at (top, left).
template <bool TRANSPOSED = false>
__device__ void loadSquare(unsigned (&r)[4], const bf16 *tile, int top, int left) {
    const int lane = threadIdx.x % 32;
    const unsigned address = sharedAddress(&tile[swizzled(top + lane % 16, left + lane / 16 * 8)]);
    if constexpr (TRANSPOSED) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(address)
                     : "memory");
    } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(address)
                     : "memory");
    }
}

__device__ void multiplyAdd(float *sums, const unsigned *a, unsigned b0, unsigned b1) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : SUMS_4(0)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// The block copies a head's rows from `first` on. Those past the last token are zeros.
__device__ void copyTile(bf16 *tile, const bf16 *head, int first, int tokens) {
#pragma unroll
    for (int start = 0; start < SMALL_TILE * HEAD_DIM; start += WARPGROUP * 8) {
        const int i = start + threadIdx.x * 8, row = i / HEAD_DIM;
        const uint4 *chunk = reinterpret_cast<const uint4 *>(&head[first * HEAD_DIM + i]);
        *reinterpret_cast<uint4 *>(&tile[swizzled(row, i % HEAD_DIM)]) = first + row < tokens ? *chunk : uint4{};
    }
}

__global__ void __launch_bounds__(WARPGROUP)
    attendByWarps(const bf16 *q, const bf16 *k, const bf16 *v, bf16 *out, int tokens) {
    constexpr int ELEMENTS = SMALL_TILE * HEAD_DIM;
    __shared__ alignas(128) bf16 tileQ[ELEMENTS], keys[ELEMENTS], values[ELEMENTS];
    const int head = blockIdx.y * tokens * HEAD_DIM, top = blockIdx.x * SMALL_TILE, strip = threadIdx.x / 32 * 16;

    copyTile(tileQ, q + head, top, tokens);
    __syncthreads();
    unsigned queries[HEAD_DIM / 16][4];
#pragma unroll
    for (int d = 0; d < HEAD_DIM; d += 16) loadSquare(queries[d / 16], tileQ, strip, d);

    Softmax softmax;
    float mix[HEAD_DIM / 2] = {};
    for (int first = 0; first <= top; first += SMALL_TILE) {
        copyTile(keys, k + head, first, tokens);
        copyTile(values, v + head, first, tokens);
        __syncthreads();
        float scores[SMALL_TILE / 2] = {};
        unsigned weights[SMALL_TILE / 4], b[4];
#pragma unroll
        for (int key = 0; key < SMALL_TILE; key += 16) {
#pragma unroll
            for (int d = 0; d < HEAD_DIM; d += 16) {
                loadSquare(b, keys, key, d);
                multiplyAdd(&scores[key / 2], queries[d / 16], b[0], b[2]);
                multiplyAdd(&scores[key / 2 + 4], queries[d / 16], b[1], b[3]);
            }
        }
        if (first == top) mask(scores, strip);
        softmax.weigh(scores);
        softmax.correct(mix);
        packAll(weights, scores);
#pragma unroll
        for (int key = 0; key < SMALL_TILE; key += 16) {
#pragma unroll
            for (int d = 0; d < HEAD_DIM; d += 16) {
                loadSquare<true>(b, values, key, d);
                multiplyAdd(&mix[d / 2], &weights[key / 4], b[0], b[1]);
                multiplyAdd(&mix[d / 2 + 4], &weights[key / 4], b[2], b[3]);
            }
        }
        __syncthreads();
    }

    softmax.finish(mix);
#pragma unroll
    for (int i = 0; i < HEAD_DIM / 2; i += 2) {
        const int row = top + strip + rowOf(i);
        if (row < tokens)
            *reinterpret_cast<unsigned *>(&out[head + row * HEAD_DIM + colOf(i)]) = pack(mix[i], mix[i + 1]);
    }
}

// ---- A producer with TMA, and two consumers with wgmma, each for 64 queries

constexpr int TILE = 128; // The queries of a block, and the keys of a step.
constexpr int CONSUMERS = TILE / 64, WARPS = 4 * CONSUMERS;
constexpr int THREADS = (CONSUMERS + 1) * WARPGROUP; // Only a whole warpgroup can give up registers.

// Keys and values have a ring each, since a step finishes with its keys long before its values.
constexpr int KEY_STAGES = 2, VALUE_STAGES = 3;
static_assert(VALUE_STAGES >= 2, "A consumer holds one step's values while it waits for the next.");

// A block starts with 168 registers a thread. A consumer that asked for more than the producer gives up would hang.
constexpr int PRODUCER_REGISTERS = 24, CONSUMER_REGISTERS = 240;
static_assert(PRODUCER_REGISTERS + CONSUMERS * CONSUMER_REGISTERS <= (CONSUMERS + 1) * (65536 / THREADS / 8 * 8));

// A token's 256 bytes are too wide for a swizzle, so a tile is kept as its left and right halves.
struct alignas(1024) Tile {
    static constexpr int HALF = TILE * DEPTH;
    bf16 elements[2 * HALF];

    __device__ void load(const CUtensorMap &map, int first, int head, uint64_t *barrier) {
        loadTile(&elements[0], map, {0, first, head}, barrier);
        loadTile(&elements[HALF], map, {DEPTH, first, head}, barrier);
    }
};

struct Shared {
    Tile queries, keys[KEY_STAGES], values[VALUE_STAGES];
    Outbox outboxes[WARPS];
    Ring<KEY_STAGES> keyRing;
    Ring<VALUE_STAGES> valueRing;
    uint64_t queriesFull;
};

// A consumer's registers, and the parts of its work on one step.
struct Consumer {
    Shared &shared;
    int index;
    Softmax softmax;
    float scores[TILE / 2] = {}, mix[HEAD_DIM / 2] = {};
    unsigned weights[TILE / 4] = {};

    __device__ void startScores(int step) {
        const uint64_t q = descriptorOf(&shared.queries.elements[index * 64 * DEPTH]);
        const uint64_t k = descriptorOf(shared.keys[step % KEY_STAGES].elements);
        shared.keyRing.waitUntilFull(step);
        beginProducts();
#pragma unroll
        for (int d = 0; d < HEAD_DIM; d += 16) {
            const int offset = d / DEPTH * Tile::HALF + d % DEPTH;
            startProduct(scores, advanced(q, offset), advanced(k, offset), d > 0);
        }
        commitProducts();
    }

    // Step 0 has the keys on the diagonal, and is the only one that needs the mask.
    template <int PENDING>
    __device__ void weighScores(int step, bool isDiagonal) {
        waitForProducts<PENDING>();
        pin(scores);
        shared.keyRing.release(step);
        if (isDiagonal) mask(scores, threadIdx.x / 32 * 16);
        softmax.weigh(scores);
        pin(scores);
    }

    __device__ void prepareMix() {
        softmax.correct(mix);
        packAll(weights, scores);
        pin(mix);
        pin(weights);
    }

    __device__ void waitForValues(int step) { shared.valueRing.waitUntilFull(step); }

    __device__ void startMix(int step) {
        const uint64_t v = descriptorOf(shared.values[step % VALUE_STAGES].elements, Tile::HALF);
        beginProducts();
#pragma unroll
        for (int key = 0; key < TILE; key += 16) {
            startProductFromRegisters(mix, &weights[key / 4], advanced(v, key * DEPTH));
        }
        commitProducts();
    }

    __device__ void finishMix(int step) {
        waitForProducts<0>();
        pin(mix);
        shared.valueRing.release(step);
    }
};

struct InOrder {
    static __device__ void run(Consumer &consumer, int steps) {
        for (int step = 0; step < steps; step++) {
            consumer.startScores(step);
            consumer.weighScores<0>(step, step == 0);
            consumer.prepareMix();
            consumer.waitForValues(step);
            consumer.startMix(step);
            consumer.finishMix(step);
        }
    }
};

// A step's exponentials are taken while the tensor cores mix the values of the step before.
struct Overlapped {
    static __device__ void run(Consumer &consumer, int steps) {
        consumer.startScores(0);
        consumer.weighScores<0>(0, true);
        consumer.waitForValues(0);
        consumer.prepareMix();
        for (int step = 1; step < steps; step++) {
            consumer.startScores(step);
            consumer.startMix(step - 1);
            consumer.weighScores<1>(step, false);
            consumer.waitForValues(step); // A loop here keeps ptxas from moving the next wait above the exponentials.
            consumer.finishMix(step - 1);
            consumer.prepareMix();
        }
        consumer.startMix(steps - 1);
        consumer.finishMix(steps - 1);
    }
};

struct Maps {
    CUtensorMap q, k, v, out;
};

// The grid is (heads in a group, tiles, groups). A GPU tends to start blocks in that order, so it works on few enough
// heads for the L2 cache. Each group's longest blocks come first, which leaves short ones to fill the gaps at the end.
template <typename Schedule>
__global__ void __launch_bounds__(THREADS, 1) attendByWarpgroups(const __grid_constant__ Maps maps, int heads) {
    const int head = blockIdx.z * gridDim.x + blockIdx.x;
    const int steps = gridDim.y - blockIdx.y, top = (steps - 1) * TILE;
    if (head >= heads) return;

    Shared &shared = dynamicShared<Shared>();
    if (threadIdx.x == 0) {
        shared.keyRing.init(WARPS);
        shared.valueRing.init(WARPS);
        initBarrier(&shared.queriesFull, 1);
    }
    __syncthreads();

    const int warpgroup = warpgroupIndex();
    if (warpgroup == CONSUMERS) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(PRODUCER_REGISTERS));
        if (threadIdx.x % WARPGROUP != 0) return;
        arriveAndExpect(&shared.queriesFull, sizeof(Tile));
        shared.queries.load(maps.q, top, head, &shared.queriesFull);
        for (int step = 0; step < steps; step++) {
            const int first = top - step * TILE;
            shared.keys[step % KEY_STAGES].load(maps.k, first, head, shared.keyRing.reserve(step, sizeof(Tile)));
            shared.values[step % VALUE_STAGES].load(maps.v, first, head, shared.valueRing.reserve(step, sizeof(Tile)));
        }
        shared.valueRing.waitUntilReleased(steps - 1);
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(CONSUMER_REGISTERS));
        Consumer consumer{shared, warpgroup};
        waitForPhase(&shared.queriesFull, 0);
        Schedule::run(consumer, steps);
        consumer.softmax.finish(consumer.mix);
        const int warp = threadIdx.x / 32;
        shared.outboxes[warp].send(consumer.mix, maps.out, {0, top + 16 * warp, head});
        waitForStores<0>();
    }
}

// ---- The host

// The reference for one query, which sees this many keys.
void attendOnHost(const float *query, const float *k, const float *v, bf16 *out, int keys) {
    double sum = 0.0, mix[HEAD_DIM] = {};
    for (int key = 0; key < keys; key++, k += HEAD_DIM, v += HEAD_DIM) {
        const double weight = std::exp(std::transform_reduce(k, k + HEAD_DIM, query, 0.0) / std::sqrt(HEAD_DIM));
        sum += weight;
        for (int d = 0; d < HEAD_DIM; d++) mix[d] += weight * v[d];
    }
    for (int d = 0; d < HEAD_DIM; d++) out[d] = mix[d] / sum;
}

std::vector<bf16> attendOnHost(const std::vector<bf16> &h_q, const std::vector<bf16> &h_k, const std::vector<bf16> &h_v,
                               int tokens) {
    constexpr int WORKERS = 16;
    const std::vector<float> q(h_q.begin(), h_q.end()), k(h_k.begin(), h_k.end()), v(h_v.begin(), h_v.end());
    std::vector<bf16> out(q.size());
    const auto work = [&](size_t worker) {
        for (size_t row = worker; row < q.size() / HEAD_DIM; row += WORKERS) {
            const size_t head = row / tokens * tokens * HEAD_DIM;
            attendOnHost(&q[row * HEAD_DIM], &k[head], &v[head], &out[row * HEAD_DIM], row % tokens + 1);
        }
    };
    std::vector<std::future<void>> workers;
    for (int worker = 0; worker < WORKERS; worker++) workers.push_back(std::async(std::launch::async, work, worker));
    for (std::future<void> &worker : workers) worker.get();
    return out;
}

int main(int argc, char **argv) {
    constexpr int HEADS_IN_GROUP = 2;
    constexpr int DIFFERENT_HEADS = 3; // The others repeat these, which spares the CPU most of its work.

    printDevice();
    const int heads = readSize(argc, argv, 1, {"heads", 32, 1, 256});
    const int tokens = readSize(argc, argv, 2, {"tokens", 8192, 261, 16384});
    const size_t different = size_t(std::min(heads, DIFFERENT_HEADS)) * tokens * HEAD_DIM;
    const auto forAllHeads = [=](std::vector<bf16> values) {
        values.resize(size_t(heads) * tokens * HEAD_DIM);
        for (size_t i = different; i < values.size(); i++) values[i] = values[i - different];
        return values;
    };

    // Scores this large let a few keys outweigh thousands, so that no result averages away to nothing.
    const std::vector<bf16> h_q = randomValues<bf16>(different, -3.0f, 3.0f);
    const std::vector<bf16> h_k = randomValues<bf16>(different, -3.0f, 3.0f);
    const std::vector<bf16> h_v = randomValues<bf16>(different, -1.0f, 1.0f);
    const DeviceArray<bf16> d_q(forAllHeads(h_q)), d_k(forAllHeads(h_k)), d_v(forAllHeads(h_v));

    // Two products, of which the mask leaves half. The tolerance is for rounding the weights, and then the result.
    const Amount amount = flopsDone(2.0 * heads * tokens * tokens * HEAD_DIM);
    Ladder<bf16> ladder(forAllHeads(attendOnHost(h_q, h_k, h_v, tokens)), amount, {1.0 / 256, 1.0 / 128});

    ladder.rung("attendByWarps", [&](bf16 *d_out) {
        attendByWarps<<<dim3(blocksFor(tokens, SMALL_TILE), heads), WARPGROUP>>>(d_q, d_k, d_v, d_out, tokens);
    });

    const auto mapOf = [=](const bf16 *d_array, int rows) { return describe(d_array, HEAD_DIM, tokens, heads, rows); };
    const auto rung = [&](const char *name, auto kernel) {
        const dim3 blocks(HEADS_IN_GROUP, blocksFor(tokens, TILE), blocksFor(heads, HEADS_IN_GROUP));
        allowSharedBytes(kernel, sizeof(Shared));
        ladder.rung(name, [&](bf16 *d_out) {
            const Maps maps = {mapOf(d_q, TILE), mapOf(d_k, TILE), mapOf(d_v, TILE), mapOf(d_out, Outbox::ROWS)};
            kernel<<<blocks, THREADS, sizeof(Shared)>>>(maps, heads);
        });
    };
    rung("attendByWarpgroups", attendByWarpgroups<InOrder>);
    rung("overlapped", attendByWarpgroups<Overlapped>);
    return 0;
}
