#include "simulator/engine/parallel_blocks.h"

#include "simulator/checkers/checker.h"
#include "simulator/engine/ordered_effects.h"

#include <algorithm>
#include <utility>

namespace warpwise::engine {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr uint64_t mostWorkers = 32; // each pair is checked for conflicts
constexpr Milliseconds timeToJudgePace{0.05};
constexpr Milliseconds shortestWorthSpreading{0.6};

} // namespace

struct ParallelBlocks::Shared {
    Shared(ParallelBlocks& owner, uint64_t firstBlock, uint64_t workerCount, bool trusts)
        : blocks(owner.blocks_),
          workers(workerCount),
          trustsFirstBlocks(trusts),
          nextShare(firstBlock),
          blocksDone(firstBlock),
          undoLog(owner.spreading_.undoSlabs),
          effects(firstBlock, owner.launch_.printed, trusts) {}

    // Shares shrink towards the end, so that all workers finish together.
    std::pair<uint64_t, uint64_t> takeShare() {
        for (uint64_t first = nextShare;;) {
            const uint64_t size = std::max<uint64_t>(std::min(blocks / 16, (blocks - first) / 3) / workers, 1);
            const uint64_t end = std::min(first + size, blocks);
            if (nextShare.compare_exchange_weak(first, end)) return {first, end};
        }
    }

    const uint64_t blocks;
    const uint64_t workers;
    const bool trustsFirstBlocks;
    std::atomic<bool> isAbandoned = false;
    alignas(machine::cacheLine) std::atomic<uint64_t> nextShare;
    std::atomic<uint64_t> blocksDone;
    UndoLog undoLog;
    OrderedEffects effects;
};

struct ParallelBlocks::Worker {
    Worker(const ParallelBlocks& owner, Shared& common)
        : shared(common),
          device(owner.launch_.device.profile, machine::AddressSpace::viewOf(owner.launch_.device.memory)),
          undo(common.undoLog),
          tallies(owner.tallies_.footprint.coverage()),
          launch(device, owner.launch_.request, {&claims, &undo, &tallies.activity, &tallies.footprint}),
          effects(common.effects, launch, undo) {
        const machine::Launch& original = owner.launch_;
        if (owner.findings_ != nullptr) checkers.emplace(launch, raceClock);
        else launch.observers.push_back(&tallies.costs);
        launch.isWorker = true;
        launch.updateSink = &effects;
        launch.parameterRegion = original.parameterRegion;
        device.stackLimit = original.device.stackLimit;
        device.textures = original.device.textures;
        device.dropsProducts = original.device.dropsProducts;
        if (!shared.trustsFirstBlocks) return;
        for (const auto& [base, claim] : owner.firstBlocks_.byBase())
            device.memory.nearest(base)->sharing = claim.sharing();
    }

    uint64_t nextBlock(uint64_t inOrder) {
        if (shared.isAbandoned) return shared.blocks;
        if (inOrder < share.second) return inOrder;
        endShare();
        share = shared.takeShare();
        effects.begin(share.first);
        return share.first;
    }

    void endShare() {
        if (share.first == share.second) return;
        effects.end(share.second);
        shared.blocksDone += share.second - std::exchange(share.first, share.second);
        if (claims.wasSurprised() || shared.effects.wasMisled()) shared.isAbandoned = true;
    }

    // Only the engine's own thread is given the launch's keepGoing. False if a block has not finished.
    bool run(const std::function<bool(uint64_t)>& keepGoing) {
        machine::LaunchOptions options;
        options.keepGoing = effects.keepGoing = [&](uint64_t) {
            return !shared.isAbandoned && (!keepGoing || keepGoing(shared.blocksDone));
        };
        options.nextBlock = [this](uint64_t inOrder) { return nextBlock(inOrder); };
        if (launch.run(std::move(options)).kind != machine::Outcome::Kind::finished || shared.isAbandoned) return false;
        endShare();
        return true;
    }

    Shared& shared;
    machine::Device device;
    checkers::Claims claims;
    UndoLog::Recorder undo;
    Tallies tallies;
    machine::Launch launch;
    OrderedEffects::Collector effects;
    checkers::Time raceClock = 0;
    std::optional<checkers::Checkers> checkers;
    std::pair<uint64_t, uint64_t> share; // its first block, and its end
};

ParallelBlocks::ParallelBlocks(machine::Launch& launch, const checkers::LaunchFindings* findings, Tallies& tallies,
                               const EngineSettings& settings, Spreading& spreading,
                               std::function<bool(uint64_t)> keepGoing)
    : launch_(launch),
      findings_(findings),
      tallies_(tallies),
      settings_(settings),
      spreading_(spreading),
      keepGoing_(std::move(keepGoing)),
      blocks_(launch.request.grid.count()) {
    uint64_t& toSkip = spreading.kernels[launch.request.kernel].launchesToSkip;
    hasDecided_ = toSkip != 0 && !settings.spreadsEveryLaunch;
    if (hasDecided_) toSkip--;
    else launch.observers.push_back(&firstBlocks_);
}

uint64_t ParallelBlocks::nextBlock(uint64_t inOrder) {
    if (inOrder == 0) startedAt_ = Time::now();
    if (hasDecided_ || inOrder == 0) return inOrder;
    const bool needsOrder =
        launch_.dependsOnBlockOrder || (findings_ != nullptr && (findings_->size() != 0 || findings_->needsOneRecord));
    const std::optional<bool> spreads = needsOrder ? false : isWorthSpreading(inOrder);
    if (!spreads) return inOrder;
    hasDecided_ = true;
    launch_.unwatchAccesses(firstBlocks_);
    if (!*spreads || firstBlocks_.conflictsWith(firstBlocks_) || !spread(inOrder)) return inOrder;
    blocksRunByWorkers_ = blocks_ - inOrder;
    return blocks_;
}

std::optional<bool> ParallelBlocks::isWorthSpreading(uint64_t blocksDone) const {
    if (settings_.spreadsEveryLaunch) return true;
    const Milliseconds spent = Time::now() - startedAt_;
    if (spent < timeToJudgePace) return std::nullopt;
    const auto blocksLeft = static_cast<double>(blocks_ - blocksDone);
    return blocksLeft > 1 && spent * blocksLeft / static_cast<double>(blocksDone) > shortestWorthSpreading;
}

bool ParallelBlocks::spread(uint64_t firstBlock) {
    Spreading::Experience& experience = spreading_.kernels[launch_.request.kernel];
    launch_.image.translateCallees(launch_.request.kernel->function);
    Attempt attempt = runOnWorkers(firstBlock, !experience.isIrregular);
    if (attempt == Attempt::misled && !std::exchange(experience.isIrregular, true))
        attempt = runOnWorkers(firstBlock, false);
    experience.launchesToSkip = experience.failures = attempt == Attempt::done ? 0 : 2 * experience.failures + 1;
    return attempt == Attempt::done;
}

// Each worker is made by its own thread, so that no two have their data in one cache line.
void ParallelBlocks::runAll(Workers& workers, Shared& shared) {
    const auto work = [&](size_t index) noexcept {
        try {
            workers[index] = std::make_unique<Worker>(*this, shared);
            if (!workers[index]->run(index == 0 ? keepGoing_ : nullptr)) shared.isAbandoned = true;
        } catch (...) { // which comes again in order, if it is more than a lack of memory
            shared.isAbandoned = true;
        }
    };
    spreading_.threads.run(workers.size(), work, [&] {
        if (!keepGoing_(shared.blocksDone)) shared.isAbandoned = true;
    });
}

ParallelBlocks::Attempt ParallelBlocks::runOnWorkers(uint64_t firstBlock, bool trustsFirstBlocks) {
    Shared shared(*this, firstBlock, std::min({uint64_t{settings_.cores}, blocks_ - firstBlock, mostWorkers}),
                  trustsFirstBlocks);
    Workers workers(shared.workers);
    runAll(workers, shared);
    std::erase(workers, nullptr);

    std::vector<const checkers::Claims*> claims;
    for (const auto& worker : workers) claims.push_back(&worker->claims);
    const auto conflicts = [&](const checkers::Claims* one) {
        return one->conflictsWith(firstBlocks_) || firstBlocks_.conflictsWith(*one) ||
               std::ranges::any_of(claims, [&](const checkers::Claims* other) { return one->conflictsWith(*other); });
    };
    // In an array that was taken to be exclusive, two reads of one place conflict too.
    const bool wasMisled = std::ranges::any_of(claims, &checkers::Claims::wasSurprised) || shared.effects.wasMisled() ||
                           (!shared.isAbandoned && std::ranges::any_of(claims, conflicts));
    if (wasMisled || shared.isAbandoned) {
        shared.undoLog.undo(claims);
        return wasMisled ? Attempt::misled : Attempt::failed;
    }
    for (const auto& worker : workers) adopt(*worker);
    for (const checkers::Claims* one : claims) {
        for (const auto& [base, claim] : one->byBase()) claim.region.original->settleStates();
    }
    launch_.printed = std::move(shared.effects.printed);
    return Attempt::done;
}

// The states of the bytes are shared already, but for those below a worker's own writtenUpTo.
void ParallelBlocks::adopt(Worker& worker) {
    worker.effects.applyHeldSums();
    tallies_.activity.add(worker.tallies.activity.activity());
    tallies_.costs.add(worker.tallies.costs);
    tallies_.footprint.add(worker.tallies.footprint);
    launch_.memoryChanges += worker.launch.memoryChanges;
    launch_.unrepeatableActs += worker.launch.unrepeatableActs;
    launch_.device.steps += worker.device.steps;
    launch_.device.clock.advance(worker.device.clock.now());
    for (const auto& [base, view] : worker.device.memory.regions()) {
        if (!view->original->released) view->original->markWritten(0, view->writtenUpTo);
    }
}

} // namespace warpwise::engine
