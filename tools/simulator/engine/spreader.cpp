#include "simulator/engine/spreader.h"

#include <unistd.h>
#include <algorithm>
#include <thread>

namespace warpwise::engine {
namespace {

using checkers::Interval;
using checkers::Marks;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Milliseconds timeToJudgePace{1};

// Copying a process costs time by its size.
Milliseconds shortestShare(const ProcessSize& size) {
    return Milliseconds(4 + static_cast<double>(size.residentBytes >> 20) / 5);
}

// Each page that is written is first copied, then sent and adopted. A kernel that does little else is quicker alone.
Milliseconds costOfSending(double stores) {
    constexpr double bytesPerStore = 8;
    constexpr Milliseconds perMegabyte{4};
    return perMegabyte * stores * bytesPerStore / 1e6;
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

bool writesWhatIsTouched(const std::vector<Marks>& writer, const std::vector<Marks>& other) {
    return std::ranges::any_of(writer, [&](const Marks& written) {
        return written.writes() &&
               std::ranges::any_of(other, [&](const Marks& touched) { return written.overlaps(touched); });
    });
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
    const auto stores =
        static_cast<double>(activity_.activity().global[static_cast<size_t>(machine::AccessKind::store)]);
    const double storesLeft = stores * static_cast<double>(blocksLeft) / static_cast<double>(blocksDone);
    if (timeLeft < 2 * (shortestShare({}) + costOfSending(storesLeft))) return 1;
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
    shareStarted_ = Time::now();
    endOfShare_ = startOf(1);
    return first;
}

void Spreader::sendShare(Worker& worker) const {
    const std::vector<Marks> touched = footprint_.marks();
    worker.write(activity_.activity());
    worker.write(launch_.device.steps - stepsBeforeShare_);
    worker.write(touched.size());
    for (const Marks& marks : touched) {
        worker.write(marks); // its region was there before the worker, so the pointer holds in the parent
        worker.write(marks.words.data(), marks.words.size_bytes());
        if (!marks.writes()) continue;
        marks.forEachInterval([&](Interval interval) {
            if (!isDefined(*marks.region, interval)) Worker::leave(false);
        });
        const auto [start, end] = marks.extent();
        worker.write(marks.region->data + start, end - start);
    }
}

Spreader::Share Spreader::receiveShare(Worker& worker) {
    Share share;
    share.activity = worker.read<checkers::Activity>();
    share.steps = worker.read<uint64_t>();
    share.touched.resize(worker.read<size_t>());
    for (Marks& marks : share.touched) {
        marks = worker.read<Marks>();
        marks.words = {reinterpret_cast<const uint64_t*>(worker.read(marks.words.size_bytes())), marks.words.size()};
        if (marks.writes()) share.stored.push_back(worker.read(marks.extent().end - marks.extent().start));
    }
    return share;
}

// A worker that is far behind may be in an endless loop, and the time that goes on waiting is the program's.
bool Spreader::waitForWorkers() {
    using namespace std::chrono_literals;
    const Time::duration slack = runtime_.settings.spreadsEveryLaunch ? 5s : 20ms;
    const Time::time_point deadline = Time::now() + (Time::now() - shareStarted_) / 2 + slack;
    for (Worker& worker : workers_) {
        while (!worker.hasSucceeded().has_value() && !runtime_.timeIsUp && Time::now() < deadline)
            std::this_thread::sleep_for(50us);
        if (!worker.hasSucceeded().value_or(false)) return false;
    }
    return true;
}

bool Spreader::adoptShares() {
    std::vector<Share> shares(1);
    shares[0].touched = footprint_.marks();
    for (Worker& worker : workers_) shares.push_back(receiveShare(worker));
    for (const Share& one : shares) {
        for (const Share& other : shares) {
            if (&one != &other && writesWhatIsTouched(one.touched, other.touched)) return false;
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
    for (const Marks& marks : share.touched) {
        if (!marks.writes()) continue;
        const std::byte* bytes = *stored++;
        machine::Region& region = *marks.region;
        region.kernelWrote = true;
        marks.forEachInterval([&, first = marks.extent().start](Interval interval) {
            std::memcpy(region.data + interval.start, bytes + (interval.start - first), interval.end - interval.start);
            region.markWritten(interval.start, interval.end - interval.start);
        });
    }
}

void Spreader::goOnAlone() {
    if (stage_ == Stage::worker) Worker::leave(false);
    stage_ = Stage::alone;
    workers_.clear();
    std::erase(launch_.accessObservers, &footprint_);
}

} // namespace warpwise::engine
