#include "runtime/spreader.h"

#include <unistd.h>
#include <algorithm>
#include <thread>

namespace warpwise::runtime {
namespace {

using checkers::Footprint;
using checkers::Interval;
using checkers::Touch;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Milliseconds timeToJudgePace{1};

// Copying a process costs time by its size, as does writing to its pages afterwards.
Milliseconds shortestShare(const ProcessSize& size) {
    return Milliseconds(4 + static_cast<double>(size.residentBytes >> 20) / 5);
}

// A limit on memory counts each process in full.
uint64_t mostProcesses(const ProcessSize& size) {
    const auto installed = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return std::min(installed / 16, uint64_t{2} << 30) / std::max<size_t>(size.residentBytes, 1);
}

// An array that a worker is the first to need would get another address in each process.
size_t countArrays(const machine::Launch& launch) {
    return launch.device.memory.regions().size() + launch.image.sharedArrays().size() +
           launch.image.localArrays().size();
}

bool writesWhatIsTouched(const Footprint& writer, const Footprint& other) {
    for (const Touch& written : writer) {
        for (const Touch& touched : other) {
            const auto overlaps = [&](Interval interval) { return touched.overlap(interval).has_value(); };
            if (written.writes() && written.region == touched.region &&
                std::ranges::any_of(written.intervals, overlaps))
                return true;
        }
    }
    return false;
}

bool isDefined(const machine::Region& region, Interval interval) {
    const uint64_t start = std::clamp(region.writtenUpTo, interval.start, interval.end);
    return std::all_of(&region.state[start], &region.state[interval.end],
                       [](machine::ByteState state) { return state == machine::written; });
}

} // namespace

Spreader::Spreader(Runtime& runtime, machine::Launch& launch, const checkers::LaunchFindings& findings,
                   checkers::ActivityCounter& activity)
    : runtime_(runtime),
      launch_(launch),
      findings_(findings),
      activity_(activity),
      blocks_(launch.request.grid.count()) {}

uint64_t Spreader::nextBlock(uint64_t inOrder) {
    if (stage_ == Stage::alone) return inOrder;
    if (!blocksAreIndependent()) {
        goOnAlone();
        return inOrder;
    }
    if (stage_ == Stage::timing) {
        const uint64_t shares = sharesWorthMaking(inOrder);
        return shares > 1 ? startWorkers(inOrder, shares) : inOrder;
    }
    if (inOrder < endOfShare_) return inOrder;
    if (stage_ == Stage::worker) return blocks_;
    const bool isDone = waitForWorkers() && adoptShares();
    goOnAlone();
    return isDone ? blocks_ : inOrder;
}

void Spreader::finish(const machine::Outcome& outcome) {
    if (stage_ == Stage::worker && outcome.kind == machine::Outcome::Kind::finished && blocksAreIndependent() &&
        countArrays(launch_) == arraysBeforeShare_) {
        sendShare(workers_.back());
        Worker::leave(true);
    }
    goOnAlone();
}

bool Spreader::blocksAreIndependent() const {
    return findings_.size() == 0 && !launch_.dependsOnBlockOrder && launch_.printed.empty() &&
           launch_.device.heapInUse == 0;
}

uint64_t Spreader::sharesWorthMaking(uint64_t blocksDone) {
    const uint64_t blocksLeft = blocks_ - blocksDone;
    uint64_t shares = std::min(runtime_.settings.cores, blocksLeft);
    Milliseconds timeLeft = Milliseconds::max();
    if (!runtime_.settings.spreadsEveryLaunch) {
        // The first block also compiles what the kernel calls, so it is not timed.
        if (!firstBlockEnded_) firstBlockEnded_ = Time::now();
        const Milliseconds spent = Time::now() - *firstBlockEnded_;
        if (blocksDone == 1 || spent < timeToJudgePace) return 1;
        timeLeft = spent * static_cast<double>(blocksLeft) / static_cast<double>(blocksDone - 1);
    }
    stage_ = Stage::alone;
    if (timeLeft < 2 * shortestShare({})) return 1;
    const ProcessSize size = ProcessSize::now();
    shares = static_cast<uint64_t>(std::min(static_cast<double>(shares), timeLeft / shortestShare(size)));
    return size.threads == 1 ? std::min(shares, mostProcesses(size)) : 1;
}

uint64_t Spreader::startWorkers(uint64_t first, uint64_t shares) {
    const auto startOf = [&](uint64_t share) {
        return share == shares ? blocks_ : first + (blocks_ - first) / shares * share;
    };
    stepsBeforeShare_ = launch_.device.steps;
    arraysBeforeShare_ = countArrays(launch_);
    launch_.accessObservers.push_back(&footprint_);
    for (uint64_t share = 1; share < shares; share++) {
        constexpr size_t roomForSmallArrays = 1 << 20;
        if (!workers_.emplace_back(2 * launch_.device.memory.bytesInUse() + roomForSmallArrays).isThisProcess())
            continue;
        stage_ = Stage::worker;
        endOfShare_ = startOf(share + 1);
        activity_.startAfresh();
        return startOf(share);
    }
    stage_ = Stage::parent;
    endOfShare_ = startOf(1);
    return first;
}

void Spreader::sendShare(Worker& worker) const {
    const Footprint footprint = footprint_.footprint();
    worker.write(activity_.activity());
    worker.write(launch_.device.steps - stepsBeforeShare_);
    worker.write(footprint.size());
    for (const Touch& touch : footprint) {
        worker.write(touch.region->id);
        worker.write(touch.kind);
        worker.write(touch.intervals.size());
        for (const Interval interval : touch.intervals) {
            worker.write(interval);
            if (!touch.writes()) continue;
            if (!isDefined(*touch.region, interval)) Worker::leave(false);
            worker.write(touch.region->data + interval.start, interval.end - interval.start);
        }
    }
}

Spreader::Share Spreader::receiveShare(Worker& worker) const {
    Share share;
    share.activity = worker.read<checkers::Activity>();
    share.steps = worker.read<uint64_t>();
    share.footprint.resize(worker.read<size_t>());
    for (Touch& touch : share.footprint) {
        touch.region = &launch_.device.memory.withId(worker.read<uint32_t>());
        touch.kind = worker.read<machine::AccessKind>();
        touch.intervals.resize(worker.read<size_t>());
        for (Interval& interval : touch.intervals) {
            interval = worker.read<Interval>();
            if (touch.writes()) share.stored.push_back(worker.read(interval.end - interval.start));
        }
    }
    return share;
}

bool Spreader::waitForWorkers() {
    for (Worker& worker : workers_) {
        while (!worker.hasSucceeded().has_value() && !runtime_.timeIsUp)
            std::this_thread::sleep_for(std::chrono::microseconds(50));
        if (!worker.hasSucceeded().value_or(false)) return false;
    }
    return true;
}

bool Spreader::adoptShares() {
    std::vector<Share> shares(1);
    shares[0].footprint = footprint_.footprint();
    for (Worker& worker : workers_) shares.push_back(receiveShare(worker));
    for (const Share& one : shares) {
        for (const Share& other : shares) {
            if (&one != &other && writesWhatIsTouched(one.footprint, other.footprint)) return false;
        }
    }
    for (const Share& share : std::span(shares).subspan(1)) adopt(share);
    blocksRunByWorkers_ = blocks_ - endOfShare_;
    return true;
}

void Spreader::adopt(const Share& share) {
    activity_.add(share.activity);
    launch_.device.steps += share.steps;
    auto stored = share.stored.begin();
    for (const Touch& touch : share.footprint) {
        if (!touch.writes()) continue;
        touch.region->kernelWrote = true;
        for (const auto [start, end] : touch.intervals) {
            std::memcpy(touch.region->data + start, *stored++, end - start);
            touch.region->markWritten(start, end - start);
        }
    }
}

void Spreader::goOnAlone() {
    if (stage_ == Stage::worker) Worker::leave(false);
    stage_ = Stage::alone;
    workers_.clear();
    std::erase(launch_.accessObservers, &footprint_);
}

} // namespace warpwise::runtime
