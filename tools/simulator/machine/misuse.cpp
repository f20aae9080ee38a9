#include "simulator/machine/misuse.h"

#include "simulator/machine/launch.h"

namespace warpwise::machine {

void stopFor(const Launch& launch, const Misuse& misuse) {
    launch.notify(&Observer::onMisuse, misuse);
    throw Outcome{Outcome::Kind::undefined, {misuse.site.location()}, misuse.thread, {}};
}

void stopFor(const Warp& warp, const Op& op, unsigned lane, Misuse::Kind kind, std::array<int64_t, 3> numbers) {
    stopFor(*warp.launch, {kind, warp.siteOf(op), warp.threadOf(lane), numbers});
}

} // namespace warpwise::machine
