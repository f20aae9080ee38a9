// A block normally runs to its end before the next starts. When all its warps wait for another block, more blocks
// start, as many as the GPU holds at once, and they take turns. When all of those wait, the launch yields. The blocks
// of a cluster start and take their turns together.
#pragma once

#include "simulator/machine/launch.h"

#include <random>

namespace warpwise::machine {

class Scheduler {
public:
    Scheduler(Launch& launch, LaunchOptions options);
    ~Scheduler();
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    // Goes on from where it last yielded. Throws the Outcome of a launch that ends early.
    Outcome runGrid();

private:
    // The turns since a block last started or ended.
    struct Lull {
        uint64_t startedAt = 0; // in the device's steps
        uint64_t changedAt = 0;
        uint64_t changes = 0;
        size_t turnsWithoutChange = 0;
    };

    enum class Progress : uint8_t { finished, blocked, polling };

    Block& createBlock();
    Cluster& startCluster(uint64_t index);
    void startBlock(Block& block, uint64_t index);
    void finishBlock(Block& block);
    void finishCluster(Cluster& cluster);
    void takeTurn(Cluster& cluster);
    void startLull();
    // False when the cluster cannot go on until another has run.
    bool runCluster(Cluster& cluster);
    Progress runBlock(Block& block);
    Warp::Stop runWarp(Warp& warp);
    std::optional<Outcome> proveStuck() const;
    void heartbeat(const Warp& warp);

    Launch& launch_;
    const LaunchRequest& request_;
    const device::Profile& gpu_;
    const LaunchOptions options_;
    std::optional<std::mt19937_64> random_;
    unsigned threads_;
    std::vector<unsigned> order_;
    std::deque<Block> blocks_;
    std::list<Cluster> clusters_;
    const uint64_t clusterBlocks_;
    std::vector<Cluster*> idle_;
    std::deque<Cluster*> waiting_;
    Region* workspace_ = nullptr;
    uint64_t nextCluster_ = 0;
    uint64_t finishedBlocks_ = 0;
    Watchdog watchdog_;
    Lull lull_;
    bool wasStalled_ = false;
    uint64_t stepsSinceHeartbeat_ = 0;
};

} // namespace warpwise::machine
