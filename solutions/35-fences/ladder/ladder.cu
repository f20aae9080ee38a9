// Lesson 35's ladder: an inclusive scan in one pass, of a multiple of 4 ints. -DLIBRARY adds CUB's scan.
// On a GPU: nvcc -O3 -arch=native -Icommon -DLIBRARY solutions/35-fences/ladder/ladder.cu && ./a.out [ELEMENTS]
#include <numeric>
#include <vector>

#include <cuda/atomic>
#ifdef LIBRARY
#include <cub/device/device_scan.cuh>
#endif

#include "ladder.h"

constexpr unsigned ALL_LANES = 0xffffffff;

// What a tile has published.
constexpr int NOTHING = 0, TOTAL = 1, RUNNING_TOTAL = 2;

template <typename T>
using Atomic = cuda::atomic_ref<T, cuda::thread_scope_device>;

// All threads of the block must call this, and all get the tile's number. The last ticket sets the counter back to 0.
__device__ int takeTicket(unsigned *tickets) {
    __shared__ int tile;
    if (threadIdx.x == 0) tile = atomicInc(tickets, gridDim.x - 1);
    __syncthreads();
    return tile;
}

// Lane l gets the sum of the values of lanes 0 to l.
__device__ int warpScan(int value) {
    for (int offset = 1; offset < 32; offset *= 2) {
        const int left = __shfl_up_sync(ALL_LANES, value, offset);
        if (threadIdx.x % 32 >= offset) value += left;
    }
    return value;
}

__device__ int ofLastLane(int value) {
    return __shfl_sync(ALL_LANES, value, 31);
}

// ---- Two ways to look back. One whole warp calls sumBefore, which also publishes its own tile's sums.

// The exercise's way: one thread takes one tile at a time, and reads a flag and then a sum.
struct ByThread {
    struct Status {
        int flag, total, runningTotal;
    };

    static __device__ int sumBefore(Status *statuses, int tile, int total) {
        int before = 0;
        if (threadIdx.x % 32 == 31) {
            Status &mine = statuses[tile];
            mine.total = total;
            Atomic<int>(mine.flag).store(TOTAL, cuda::memory_order_release);
            for (int earlier = tile - 1, state = NOTHING; earlier >= 0 && state != RUNNING_TOTAL; earlier--) {
                Status &theirs = statuses[earlier];
                spinUntil(
                    [&] { return (state = Atomic<int>(theirs.flag).load(cuda::memory_order_acquire)) != NOTHING; });
                before += state == RUNNING_TOTAL ? theirs.runningTotal : theirs.total;
            }
            mine.runningTotal = before + total;
            Atomic<int>(mine.flag).store(RUNNING_TOTAL, cuda::memory_order_release);
        }
        return ofLastLane(before);
    }
};

// Each lane takes a tile. A state and its sum share a word, so they arrive together, and nothing needs ordering.
template <int PAUSE = 0>
struct ByWarp {
    using Status = unsigned long long;

    static __device__ void publish(Status &status, int state, int sum) {
        if (threadIdx.x % 32 == 0)
            Atomic<Status>(status).store(Status(state) << 32 | unsigned(sum), cuda::memory_order_relaxed);
    }

    static __device__ Status waitFor(Status &status) {
        Status seen;
        spinUntil([&] { return (seen = Atomic<Status>(status).load(cuda::memory_order_relaxed)) >> 32 != NOTHING; });
        return seen;
    }

    static __device__ int sumBefore(Status *statuses, int tile, int total) {
        publish(statuses[tile], TOTAL, total);
        if constexpr (PAUSE > 0) __nanosleep(PAUSE); // The tiles just before this one are still being loaded.
        const int lane = threadIdx.x % 32;
        int before = 0;
        unsigned finished = 0; // The lanes that have found a running total.
        for (int earlier = tile - 1 - lane; finished == 0; earlier -= 32) {
            const Status seen = earlier >= 0 ? waitFor(statuses[earlier]) : Status(RUNNING_TOTAL) << 32;
            finished = __ballot_sync(ALL_LANES, seen >> 32 == RUNNING_TOTAL);
            const unsigned nearer = (1u << lane) - 1;
            if ((finished & nearer) == 0) before += int(seen);
        }
        before = ofLastLane(warpScan(before));
        publish(statuses[tile], RUNNING_TOTAL, before + total);
        return before;
    }
};

// All threads of the block must call this. Each gets the sum of all that comes before its warp, in any tile.
template <int THREADS, typename LookBack>
__device__ int sumBeforeWarp(typename LookBack::Status *statuses, int tile, int warpTotal) {
    constexpr int WARPS = THREADS / 32;
    __shared__ int ofWarp[WARPS];
    if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = warpTotal;
    __syncthreads();
    if (threadIdx.x < 32) {
        const int own = threadIdx.x < WARPS ? ofWarp[threadIdx.x] : 0, sum = warpScan(own);
        const int before = LookBack::sumBefore(statuses, tile, ofLastLane(sum));
        if (threadIdx.x < WARPS) ofWarp[threadIdx.x] = before + sum - own;
    }
    __syncthreads();
    return ofWarp[threadIdx.x / 32];
}

// ---- One element a thread

template <int THREADS, typename LookBack>
__global__ void scanByOnes(const int *in, int *out, int n, unsigned *tickets, typename LookBack::Status *statuses) {
    const int tile = takeTicket(tickets), i = tile * THREADS + threadIdx.x;
    const int sum = warpScan(i < n ? in[i] : 0);
    const int before = sumBeforeWarp<THREADS, LookBack>(statuses, tile, ofLastLane(sum));
    if (i < n) out[i] = before + sum;
}

// ---- FOURS loads of 16 bytes a thread

// A warp takes FOURS runs of 128 neighbours, so that its accesses are coalesced without a trip through shared memory.
template <int THREADS, int FOURS, typename LookBack>
__global__ void __launch_bounds__(THREADS, 1)
    scanByFours(const int *in, int *out, int n, unsigned *tickets, typename LookBack::Status *statuses) {
    const int tile = takeTicket(tickets);
    const int first = (tile * THREADS + threadIdx.x / 32 * 32) * 4 * FOURS + threadIdx.x % 32 * 4;

    int4 kept[FOURS];
#pragma unroll
    for (int k = 0; k < FOURS; k++) {
        const int i = first + 128 * k;
        kept[k] = i < n ? *reinterpret_cast<const int4 *>(&in[i]) : int4{};
    }

    int warpTotal = 0;
#pragma unroll
    for (int k = 0; k < FOURS; k++) {
        int4 &four = kept[k];
        const int own = four.x + four.y + four.z + four.w, sum = warpScan(own);
        four.x += warpTotal + sum - own;
        four.y += four.x;
        four.z += four.y;
        four.w += four.z;
        warpTotal += ofLastLane(sum);
    }

    const int before = sumBeforeWarp<THREADS, LookBack>(statuses, tile, warpTotal);
#pragma unroll
    for (int k = 0; k < FOURS; k++) {
        const int i = first + 128 * k;
        const int4 four = {before + kept[k].x, before + kept[k].y, before + kept[k].z, before + kept[k].w};
        if (i < n) *reinterpret_cast<int4 *>(&out[i]) = four;
    }
}

// ---- The host

template <typename Status>
using Kernel = void(const int *, int *, int, unsigned *, Status *);

template <typename Status>
void addRung(Ladder<int> &ladder, const char *name, Kernel<Status> *kernel, int threads, int perThread, const int *d_in,
             int n) {
    const int tiles = blocksFor(n, threads * perThread);
    const DeviceArray<unsigned> d_tickets(std::vector<unsigned>{0});
    const DeviceArray<Status> d_statuses(tiles);
    ladder.rung(name, [&](int *d_out) {
        CHECK(cudaMemsetAsync(d_statuses, 0, tiles * sizeof(Status)));
        kernel<<<tiles, threads>>>(d_in, d_out, n, d_tickets, d_statuses);
    });
}

int main(int argc, char **argv) {
    printDevice();
    const int n = readSize(argc, argv, 1, {"elements", 1 << 28, 66004, 1 << 30, 4});
    std::vector<int> values = randomValues<int>(n, -100, 100);
    const DeviceArray<int> d_in(values);
    std::partial_sum(values.begin(), values.end(), values.begin());
    Ladder<int> ladder(std::move(values), bytesMoved(2.0 * n * sizeof(int)));

#ifdef LIBRARY
    const int *d_values = d_in;
    size_t scratchBytes = 0;
    CHECK(cub::DeviceScan::InclusiveSum(nullptr, scratchBytes, d_values, static_cast<int *>(nullptr), n));
    const DeviceArray<char> d_scratch(scratchBytes);
    ladder.rung("cub::DeviceScan",
                [&](int *d_out) { CHECK(cub::DeviceScan::InclusiveSum(d_scratch, scratchBytes, d_values, d_out, n)); });
#endif

    addRung(ladder, "lookBackByThread", scanByOnes<256, ByThread>, 256, 1, d_in, n);
    addRung(ladder, "lookBackByWarp", scanByOnes<256, ByWarp<>>, 256, 1, d_in, n);
    addRung(ladder, "scanByFours", scanByFours<256, 1, ByWarp<>>, 256, 4, d_in, n);

    constexpr int THREADS = 512, FOURS = 16, NANOSECONDS = 1500;
    addRung(ladder, "largeTiles", scanByFours<THREADS, FOURS, ByWarp<>>, THREADS, 4 * FOURS, d_in, n);
    addRung(ladder, "pausing", scanByFours<THREADS, FOURS, ByWarp<NANOSECONDS>>, THREADS, 4 * FOURS, d_in, n);
    return 0;
}
