#include "simulator/engine/parallel_blocks.h"

#include "simulator/checkers/checker.h"
#include "simulator/engine/undo_log.h"

#include <algorithm>
#include <thread>

namespace warpwise::engine {
namespace {

using checkers::FootprintRecorder;
using checkers::Marks;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Milliseconds timeToJudgePace{0.5};
constexpr Milliseconds shortestWorthSpreading{3};

// Each page that is written is first saved. A kernel that does little else is quicker alone.
Milliseconds costOfSaving(double stores) {
    constexpr double bytesPerStore = 8;
    constexpr Milliseconds perMegabyte{4};
    return perMegabyte * stores * bytesPerStore / 1e6;
}

bool writesWhatIsTouched(const std::vector<Marks>& writer, const std::vector<Marks>& other) {
    return std::ranges::any_of(writer, [&](const Marks& written) {
        return written.writes() &&
               std::ranges::any_of(other, [&](const Marks& touched) { return written.overlaps(touched); });
    });
}

} // namespace

struct ParallelBlocks::Shared {
    const uint64_t blocks;
    const uint64_t blocksInAShare;
    std::atomic<uint64_t> nextShare;
    std::atomic<uint64_t> blocksDone;
    std::atomic<bool> isAbandoned = false;
    UndoLog undoLog{};
};

struct ParallelBlocks::Worker {
    Worker(const machine::Launch& original, Shared& common)
        : shared(common),
          device(original.device.profile, machine::AddressSpace::viewOf(original.device.memory)),
          undo(common.undoLog),
          launch(device, original.request, {&undo, &activity, &footprint}),
          checkers(launch, raceClock) {
        launch.isWorker = true;
        device.stackLimit = original.device.stackLimit;
        device.textures = original.device.textures;
        launch.parameterRegion = original.parameterRegion;
    }

    // Only the engine's own thread is given the launch's keepGoing.
    void run(const std::function<bool(uint64_t)>& keepGoing) noexcept {
        machine::LaunchOptions options;
        options.keepGoing = [&](uint64_t) {
            return !shared.isAbandoned && (!keepGoing || keepGoing(shared.blocksDone));
        };
        options.nextBlock = [this](uint64_t inOrder) {
            if (shared.isAbandoned) return shared.blocks;
            if (endOfShare != 0) shared.blocksDone++;
            if (inOrder < endOfShare) return inOrder;
            const uint64_t first = std::min(shared.nextShare.fetch_add(shared.blocksInAShare), shared.blocks);
            endOfShare = first + shared.blocksInAShare;
            return first;
        };
        try {
            if (launch.run(std::move(options)).kind != machine::Outcome::Kind::finished) shared.isAbandoned = true;
        } catch (const std::exception&) { // which comes again in order, if it is more than a lack of memory
            shared.isAbandoned = true;
        }
        isDone = true;
    }

    Shared& shared;
    machine::Device device;
    UndoLog::Recorder undo;
    checkers::ActivityCounter activity;
    FootprintRecorder footprint{FootprintRecorder::Coverage::everyAccess};
    machine::Launch launch;
    checkers::Time raceClock = 0;
    checkers::Checkers checkers;
    uint64_t endOfShare = 0;
    std::atomic<bool> isDone = false;
};

ParallelBlocks::ParallelBlocks(machine::Launch& launch, const checkers::LaunchFindings& findings,
                               checkers::ActivityCounter& activity, const EngineSettings& settings,
                               machine::LaunchOptions options)
    : launch_(launch),
      findings_(findings),
      activity_(activity),
      settings_(settings),
      options_(std::move(options)),
      blocks_(launch.request.grid.count()) {
    launch.observers.push_back(&firstBlocks_);
}

uint64_t ParallelBlocks::nextBlock(uint64_t inOrder) {
    if (hasDecided_ || inOrder == 0) return inOrder;
    const bool areIndependent = findings_.size() == 0 && !findings_.needsOneRecord && !launch_.dependsOnBlockOrder;
    const std::optional<bool> spreads = areIndependent ? isWorthSpreading(inOrder) : false;
    if (!spreads) return inOrder;
    hasDecided_ = true;
    std::erase(launch_.accessObservers, &firstBlocks_);
    if (!*spreads || !runOnWorkers(inOrder)) return inOrder;
    blocksRunByWorkers_ = blocks_ - inOrder;
    return blocks_;
}

std::optional<bool> ParallelBlocks::isWorthSpreading(uint64_t blocksDone) {
    if (settings_.spreadsEveryLaunch) return true;
    // The first block also translates what the kernel calls, so it is not timed.
    if (!firstBlockEnded_) firstBlockEnded_ = Time::now();
    const Milliseconds spent = Time::now() - *firstBlockEnded_;
    if (blocksDone == 1 || spent < timeToJudgePace) return std::nullopt;
    const auto blocksLeft = static_cast<double>(blocks_ - blocksDone);
    const auto stores =
        static_cast<double>(activity_.activity().global[static_cast<size_t>(machine::AccessKind::store)]);
    const Milliseconds timeLeft = spent * blocksLeft / static_cast<double>(blocksDone - 1);
    return blocksLeft > 1 &&
           timeLeft > shortestWorthSpreading + 2 * costOfSaving(stores * blocksLeft / static_cast<double>(blocksDone));
}

bool ParallelBlocks::runOnWorkers(uint64_t firstBlock) {
    constexpr uint64_t sharesOfAWorker = 16;
    const uint64_t count = std::min<uint64_t>(settings_.cores, blocks_ - firstBlock);
    Shared shared{blocks_, std::max<uint64_t>((blocks_ - firstBlock) / count / sharesOfAWorker, 1), firstBlock,
                  firstBlock};
    std::deque<Worker> workers;
    while (workers.size() < count) workers.emplace_back(launch_, shared);
    {
        std::vector<std::jthread> threads;
        try {
            for (size_t i = 1; i < count; i++) threads.emplace_back(&Worker::run, &workers[i], nullptr);
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads do as well
        }
        workers[0].run(options_.keepGoing);
        for (size_t i = 1; i <= threads.size(); i++) {
            while (!workers[i].isDone) {
                if (!options_.keepGoing(shared.blocksDone)) shared.isAbandoned = true;
                std::this_thread::sleep_for(std::chrono::microseconds(50));
            }
        }
    }
    if (shared.isAbandoned || !keptApart(workers)) {
        shared.undoLog.undo();
        return false;
    }
    for (const Worker& worker : workers) adopt(worker);
    return true;
}

bool ParallelBlocks::keptApart(const std::deque<Worker>& workers) const {
    std::vector<std::vector<Marks>> touched{firstBlocks_.marks()};
    for (const Worker& worker : workers) touched.push_back(worker.footprint.marks());
    for (const std::vector<Marks>& one : touched) {
        for (const std::vector<Marks>& other : touched) {
            if (&one != &other && writesWhatIsTouched(one, other)) return false;
        }
    }
    return true;
}

// The states of the bytes are shared already, but for those below a worker's own writtenUpTo.
void ParallelBlocks::adopt(const Worker& worker) {
    activity_.add(worker.activity.activity());
    launch_.device.work(worker.device.steps);
    for (const auto& [base, view] : worker.device.memory.regions()) {
        machine::Region& region = *view->original;
        if (region.released || view->writtenUpTo == region.writtenUpTo) continue;
        region.markWritten(0, view->writtenUpTo);
    }
}

} // namespace warpwise::engine
