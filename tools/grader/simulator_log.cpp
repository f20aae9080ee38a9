#include "grader/simulator_log.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "grader/course/vocabulary.h"

namespace warpwise {
namespace {

long long volumeOf(const Dimensions& size) {
    return 1LL * size[0] * size[1] * size[2];
}

long long valueIn(const Counts& counts, const std::string& name) {
    const auto found = counts.find(name);
    return found == counts.end() ? 0 : found->second;
}

/// All that each thread of the launch printed.
std::map<std::pair<Dimensions, Dimensions>, std::string> textsOf(const Launch& launch,
                                                                 const std::vector<DevicePrint>& prints) {
    std::map<std::pair<Dimensions, Dimensions>, std::string> texts;
    for (const DevicePrint& print : prints) {
        if (print.launch == launch.id) texts[{print.block, print.thread}] += print.text;
    }
    return texts;
}

long long shareOf(const Launch& launch, const std::string& name, const std::vector<DevicePrint>& prints) {
    if (name.starts_with(costPrefix)) return valueIn(launch.cost, name.substr(costPrefix.size()));
    if (name == "prints") return std::ranges::count(prints, launch.id, &DevicePrint::launch);
    if (name == "printing_threads") return std::ssize(textsOf(launch, prints));
    if (name == "distinct_prints") {
        std::set<std::string> distinct;
        for (const auto& [thread, text] : textsOf(launch, prints)) distinct.insert(text);
        return std::ssize(distinct);
    }
    const Counts shape = {
        {"launches", 1},
        {"blocks", volumeOf(launch.grid)},
        {"threads", volumeOf(launch.grid) * volumeOf(launch.block)},
        {"largest_block", volumeOf(launch.block)},
        {"smallest_block", volumeOf(launch.block)},
        {"streams", launch.stream},
    };
    return valueIn(shape.contains(name) ? shape : launch.activity, name);
}

} // namespace

long long SimulatorLog::count(const std::string& name, const std::string& kernel) const {
    if (!isCount(name)) throw std::runtime_error("There is no count \"" + name + "\": see docs/authoring.md.");
    if (!isCountOfLaunches(name)) return valueIn(hostCounts, name);

    std::vector<long long> shares;
    for (const Launch& launch : launches) {
        if (kernel.empty() || bareName(launch.kernel) == kernel) shares.push_back(shareOf(launch, name, prints));
    }
    if (shares.empty()) return 0;
    if (name == "streams") return static_cast<long long>(std::set(shares.begin(), shares.end()).size());
    if (name == "smallest_block") return std::ranges::min(shares);
    if (name == "largest_block" || name == "most_stores_by_a_thread") return std::ranges::max(shares);
    return std::accumulate(shares.begin(), shares.end(), 0LL);
}

} // namespace warpwise
