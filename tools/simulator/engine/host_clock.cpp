#include "simulator/engine/host_clock.h"

#include "simulator/engine/runtime.h"

#include <fmt/format.h>
#include <utility>

namespace warpwise::engine {

// A program that waits and then reads the clock again knows the difference. So does one that times its own work.
void HostClock::onReading(uint64_t number) {
    if (suspect_ && (hasWaited_ || suspect_->mayStartATimer)) suspect_.reset();
    hasWaited_ = false;
    if (!std::exchange(hasLaunchedSinceReading_, false) || number == 1 || suspect_) return;
    for (const Work* work : runtime_.queue.unknownToHost()) {
        if (work->isKernel) suspect_ = {runtime_.caller.trace, work->trace, work->name, number % 2 == 1};
    }
}

void HostClock::onCall(std::string_view name) {
    if (name.ends_with("Synchronize") || name.ends_with("Query")) {
        hasWaited_ = true;
    } else if (name.find("Launch") != std::string_view::npos) {
        if (hasWaited_) report();
        hasLaunchedSinceReading_ = true;
    } else if (!name.ends_with("LastError")) {
        report();
    }
}

void HostClock::report() {
    const std::optional<Suspect> suspect = std::exchange(suspect_, std::nullopt);
    if (!suspect) return;
    const machine::LocationId reading = runtime_.locate(suspect->reading);
    if (reading == machine::noLocation) return;
    runtime_.log.finding(checkers::asWarning(
        {FindingKind::missingSync,
         "clock read too early",
         fmt::format("The host read its clock without waiting for {}. The time since the last reading is that of "
                     "queueing the launch, not of running it.",
                     suspect->kernel),
         "To time the kernel, should cudaDeviceSynchronize() come first, or should events take the time?",
         {reading, runtime_.locate(suspect->launch)}}));
}

} // namespace warpwise::engine
