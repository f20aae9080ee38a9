// The scheduler. A block normally runs to its end before the next starts. When all its warps wait for another
// block, more blocks start, as many as a GPU could hold at once, and they take turns.
#include "simulator/machine/launch.h"

#include "simulator/machine/ops/ops.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace warpwise::machine {
namespace {

constexpr int64_t stepsPerTurn = 200'000;
constexpr uint64_t stepsPerHeartbeat = 2'000'000;

void fill(SpecialRows& rows, Special special, uint32_t value) {
    rows[static_cast<size_t>(special)].fill(value);
}

void fill(SpecialRows& rows, Special first, Dim3 value) {
    const auto row = static_cast<size_t>(first);
    rows[row].fill(value.x);
    rows[row + 1].fill(value.y);
    rows[row + 2].fill(value.z);
}

void fillLaneSpecials(Warp& warp, Dim3 blockSize) {
    for (unsigned lane = 0; lane < warpSize; lane++) {
        const auto set = [&](Special special, uint32_t value, size_t component = 0) {
            warp.specials[static_cast<size_t>(special) + component][lane] = value;
        };
        const Dim3 thread = blockSize.coordinatesOf(warp.index * warpSize + lane);
        set(Special::threadIndex, thread.x, 0);
        set(Special::threadIndex, thread.y, 1);
        set(Special::threadIndex, thread.z, 2);
        set(Special::lane, lane);
        set(Special::laneMaskEqual, laneBit(lane));
        set(Special::laneMaskBelow, firstLanes(lane));
        set(Special::laneMaskUpTo, firstLanes(lane + 1));
        set(Special::laneMaskAbove, ~firstLanes(lane + 1));
        set(Special::laneMaskFrom, ~firstLanes(lane));
    }
}

class Scheduler {
public:
    Scheduler(Launch& launch, const LaunchOptions& options)
        : launch_(launch),
          request_(launch.request),
          options_(options),
          random_(options.orderSeed),
          threads_(static_cast<unsigned>(request_.block.count())),
          order_((threads_ + warpSize - 1) / warpSize) {
        std::iota(order_.begin(), order_.end(), 0U);
        if (request_.cooperative) {
            constexpr uint64_t workspaceBytes = 64; // where grid.sync() counts the blocks
            workspace_ = &launch_.device.memory.allocate(Region::Kind::variable, workspaceBytes);
            workspace_->markWritten(0, workspaceBytes);
        }
    }
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    ~Scheduler() {
        for (Block& block : blocks_) {
            returnSharedArrays(block);
            for (const Warp& warp : block.warps) {
                if (warp.local != nullptr) launch_.device.giveBack(*warp.local);
            }
        }
        if (workspace_ != nullptr) launch_.device.memory.release(*workspace_);
    }

    void runGrid() {
        const size_t perMultiprocessor = std::min<size_t>(
            limits::blocksPerMultiprocessor, launch_.device.threadsPerMultiprocessor / warpSize / order_.size());
        std::deque<Block*> stalled;
        for (uint64_t next = 0; next < request_.grid.count() || !stalled.empty();) {
            Block* block = nullptr;
            if (next < request_.grid.count() && stalled.size() < perMultiprocessor * launch_.device.multiprocessors) {
                block = &startBlock(next++);
            } else {
                block = stalled.front();
                stalled.pop_front();
                launch_.notify(&Observer::onBlockResume, *block);
            }
            if (runBlock(*block)) {
                finishBlock(*block);
            } else {
                stalled.push_back(block);
                launch_.dependsOnBlockOrder = true;
            }
            if (options_.nextBlock && next < request_.grid.count()) next = options_.nextBlock(next);
        }
    }

private:
    Block& createBlock() {
        Block& block = blocks_.emplace_back();
        block.launch = &launch_;
        block.slot = static_cast<unsigned>(blocks_.size() - 1);
        block.warps.resize(order_.size());
        for (unsigned index = 0; index < block.warps.size(); index++) {
            Warp& warp = block.warps[index];
            warp.launch = &launch_;
            warp.block = &block;
            warp.index = index;
            warp.slot = static_cast<unsigned>(block.slot * order_.size() + index);
            warp.banks[static_cast<unsigned>(Bank::special)] = reinterpret_cast<uint8_t*>(warp.specials.data());
            warp.banks[static_cast<unsigned>(Bank::blockSpecial)] = reinterpret_cast<uint8_t*>(block.specials.data());
            warp.banks[static_cast<unsigned>(Bank::parameter)] = launch_.parameterRows.data();
            fillLaneSpecials(warp, request_.block);
            fill(warp.specials, Special::blockSize, request_.block);
            fill(warp.specials, Special::gridSize, request_.grid);
            fill(warp.specials, Special::warp, index);
            fill(warp.specials, Special::multiprocessors, launch_.device.multiprocessors);
            fill(warp.specials, Special::warpsPerMultiprocessor, launch_.device.threadsPerMultiprocessor / warpSize);
            fill(warp.specials, Special::dynamicSharedBytes, static_cast<uint32_t>(request_.dynamicSharedBytes));
            const uint64_t workspace = workspace_ != nullptr ? workspace_->base : 0;
            fill(warp.specials, Special::workspaceHigh, static_cast<uint32_t>(workspace >> 32));
            fill(warp.specials, Special::workspaceLow, static_cast<uint32_t>(workspace));
        }
        return block;
    }

    Block& startBlock(uint64_t index) {
        if (idle_.empty()) idle_.push_back(&createBlock());
        Block& block = *idle_.back();
        idle_.pop_back();
        block.index = index;
        block.arrivals = {};
        fill(block.specials, Special::blockIndex, request_.grid.coordinatesOf(index));
        fill(block.specials, Special::multiprocessor, static_cast<uint32_t>(index % launch_.device.multiprocessors));
        for (Warp& warp : block.warps) {
            warp.alive = firstLanes(threads_ - warp.index * warpSize);
            warp.polled = warp.polledBefore = 0;
            if (warp.shadows.any()) warp.shadows.forgetAll();
            if (warp.context == nullptr || launch_.root.routine->localBytes != 0)
                warp.openFrame(launch_.root, warp.alive);
            warp.suspend({launch_.root.routine->ops.data(), &launch_.root}, warp.alive);
        }
        launch_.notify(&Observer::onBlockStart, block);
        return block;
    }

    void returnSharedArrays(Block& block) {
        for (Region*& array : block.sharedArrays) {
            if (array != nullptr) launch_.device.giveBack(*array);
            array = nullptr;
        }
    }

    void finishBlock(Block& block) {
        launch_.notify(&Observer::onBlockEnd, block);
        for (Region* array : block.sharedArrays) {
            if (array != nullptr) array->forgetWrites();
        }
        idle_.push_back(&block);
        finishedBlocks_++;
        // The budget is checked only at heartbeats, whose timing depends on the blocks before.
        launch_.dependsOnBlockOrder |= stepsSinceProgress_ > options_.stepBudget;
        stepsSinceProgress_ = 0;
    }

    // False when the block cannot go on until another has run.
    bool runBlock(Block& block) {
        while (true) {
            if (options_.orderSeed != 0) std::shuffle(order_.begin(), order_.end(), random_);
            const uint64_t changesBefore = launch_.memoryChanges;
            std::array<unsigned, 4> stops{};
            const auto stopped = [&](Warp::Stop stop) -> unsigned& { return stops[static_cast<unsigned>(stop)]; };
            for (const unsigned index : order_) stopped(runWarp(block.warps[index]))++;

            if (stopped(Warp::Stop::finished) == order_.size()) return true;
            const bool allBlocked = stopped(Warp::Stop::polling) + stopped(Warp::Stop::outOfFuel) == 0;
            if (stopped(Warp::Stop::blocked) != 0 && ops::releaseBarriers(block)) continue;
            if (allBlocked) ops::breakDeadlock(block);
            else if (stopped(Warp::Stop::outOfFuel) == 0 && launch_.memoryChanges == changesBefore) return false;
        }
    }

    Warp::Stop runWarp(Warp& warp) {
        if (warp.alive == 0) return Warp::Stop::finished;
        warp.fuel = stepsPerTurn;
        const Warp::Stop stop = warp.run();
        const auto spent = static_cast<uint64_t>(stepsPerTurn - warp.fuel) + 8;
        launch_.device.steps += spent;
        stepsSinceProgress_ += spent;
        stepsSinceHeartbeat_ += spent;
        if (stepsSinceHeartbeat_ >= stepsPerHeartbeat) heartbeat(warp, stop == Warp::Stop::polling);
        return stop;
    }

    void heartbeat(const Warp& warp, bool polls) {
        stepsSinceHeartbeat_ = 0;
        const bool outOfSteps = stepsSinceProgress_ > options_.stepBudget;
        if (outOfSteps || (options_.keepGoing && !options_.keepGoing(finishedBlocks_))) {
            Outcome outcome{outOfSteps ? Outcome::Kind::outOfSteps : Outcome::Kind::outOfTime, {}, {}, {}};
            if (outOfSteps && polls) outcome.kind = Outcome::Kind::waitedInVain;
            if (const Site loop = launch_.widestLoop; loop.op != nullptr) {
                outcome.locations.push_back(Site{loop.op->target, loop.context}.location());
            } else if (!warp.waiting.empty()) {
                outcome.locations.push_back(warp.waiting[0].site.location());
            }
            outcome.thread = warp.threadOf(warp.alive != 0 ? firstLane(warp.alive) : 0);
            throw Outcome(std::move(outcome));
        }
        constexpr unsigned heartbeatsThatALoopIsRemembered = 64;
        if (++heartbeats_ % heartbeatsThatALoopIsRemembered == 0) launch_.widestLoop = {};
    }

    Launch& launch_;
    const LaunchRequest& request_;
    const LaunchOptions& options_;
    std::mt19937_64 random_;
    unsigned threads_;
    std::vector<unsigned> order_;
    std::deque<Block> blocks_;
    std::vector<Block*> idle_;
    Region* workspace_ = nullptr;
    uint64_t finishedBlocks_ = 0;
    uint64_t stepsSinceProgress_ = 0;
    uint64_t stepsSinceHeartbeat_ = 0;
    uint64_t heartbeats_ = 0;
};

void fillParameterRows(Launch& launch) {
    for (const ParameterLoad& load : launch.root.routine->parameterLoads) {
        uint64_t value = 0;
        std::memcpy(&value, &launch.request.arguments[load.offset], ptx::bytesOf(load.type));
        if (ptx::isSigned(load.type)) value = static_cast<uint64_t>(signExtend(value, ptx::bitsOf(load.type)));
        const unsigned laneBytes = rowBytes(load.row.width) / warpSize;
        Rows<uint8_t>& rows = launch.parameterRows;
        rows.resize(std::max<size_t>(rows.size(), load.row.offset + rowBytes(load.row.width)));
        for (unsigned lane = 0; lane < warpSize; lane++) {
            std::memcpy(&rows[load.row.offset + lane * laneBytes], &value, laneBytes);
        }
    }
}

} // namespace

Region* Block::borrowSharedArray(uint64_t arrayIndex) {
    const std::vector<Array>& arrays = launch->image.sharedArrays();
    if (arrayIndex >= arrays.size()) return nullptr;
    const bool isDynamic = arrayIndex == Image::dynamicSharedArray;
    const uint64_t size = isDynamic ? launch->request.dynamicSharedBytes : arrays[arrayIndex].size;
    Region& region = launch->device.borrow(Region::Kind::shared, size);
    region.base = address::sharedWindow + address::ofSharedArray(arrayIndex);
    region.description = arrays[arrayIndex].description;
    region.forgetWrites();
    sharedArrays.resize(arrays.size());
    return sharedArrays[arrayIndex] = &region;
}

Launch::Launch(const LaunchRequest& launchRequest, std::vector<Observer*> launchObservers)
    : request(launchRequest),
      image(*request.kernel->image),
      device(image.device()),
      observers(std::move(launchObservers)) {}

Outcome Launch::run(const LaunchOptions& options) {
    root.routine = &image.routine(request.kernel->function);
    fillParameterRows(*this);
    notify(&Observer::onLaunchStart, *this);
    std::ranges::copy_if(observers, std::back_inserter(accessObservers), &Observer::watchesAccesses);
    Outcome outcome;
    Scheduler scheduler(*this, options);
    try {
        scheduler.runGrid();
    } catch (Outcome& early) {
        outcome = std::move(early);
    }
    notify(&Observer::onLaunchEnd, *this);
    if (parameterRegion != nullptr) device.memory.release(*parameterRegion);
    return outcome;
}

} // namespace warpwise::machine
