#include "grader/course/vocabulary.h"

#include <algorithm>

namespace warpwise {
namespace {

// Constant expressions, because manifests are read before main() too, when test cases are registered.
// clang-format off
constexpr std::string_view countsOfLaunches[] = {
    "launches", "threads", "blocks", "streams", "largest_block", "smallest_block", "prints",
    "printing_threads", "distinct_prints", "loaded_bytes",
    "storing_threads", "most_stores_by_a_thread", "global_loads", "global_stores", "shared_loads", "shared_stores",
    "constant_loads", "global_atomics", "shared_atomics", "compare_and_swaps", "barriers", "shuffles",
    "cost.global_load_requests", "cost.global_load_sectors", "cost.global_store_requests", "cost.global_store_sectors",
    "cost.shared_load_wavefronts", "cost.shared_store_wavefronts", "cost.global_atomics", "cost.shared_atomics",
    "cost.barriers", "cost.divergent_branches",
};

constexpr std::string_view countsOfTheHost[] = {
    "allocations.device", "allocations.managed", "allocations.pinned", "unfinished_launches",
    "bytes.to-device", "bytes.to-host", "bytes.on-device", "bytes.on-host", "overlaps", "host_threads",
};

constexpr std::pair<std::string_view, std::string_view> ptxSigns[] = {
    {"threadIdx", "%tid."}, {"threadIdx.y", "%tid.y"}, {"threadIdx.z", "%tid.z"},
    {"blockIdx", "%ctaid."}, {"gridDim", "%nctaid."}, {"printf", "vprintf"},
    {"load", "ld.global"}, {"store", "st.global"}, {"wide load", "ld.global.v4"}, {"wide load", "ld.global.nc.v4"},
    {"shared memory", "st.shared"}, {"barrier", "bar.sync"}, {"barrier", "barrier.sync"}, {"shuffle", "shfl.sync"},
    {"atomic", "\tatom."}, {"atomic", "\tred."}, {"compare-and-swap", ".cas."},
};
// clang-format on

} // namespace

std::vector<std::string_view> ptxSignsOf(std::string_view feature) {
    std::vector<std::string_view> signs;
    for (const auto& [name, sign] : ptxSigns) {
        if (name == feature) signs.push_back(sign);
    }
    return signs;
}

bool isCount(std::string_view name) {
    return isCountOfLaunches(name) || std::ranges::count(countsOfTheHost, name) > 0 || name.starts_with("calls.cu");
}

bool isCountOfLaunches(std::string_view name) {
    return std::ranges::count(countsOfLaunches, name) > 0;
}

} // namespace warpwise
