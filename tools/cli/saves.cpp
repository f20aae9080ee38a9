#include "cli/saves.h"

#include <utility>

#include "grader/course/progress.h"

namespace warpwise {

Saves::Saves(const std::vector<Unit>& units) {
    for (const Unit& unit : units) {
        const fs::path file = answerFileOf(unit);
        const std::optional<std::string> fingerprint = fingerprintOf(file);
        watched_.push_back({unit, file, fingerprint, fingerprint});
    }
}

std::optional<Unit> Saves::poll() {
    for (Watched& watched : watched_) {
        const std::optional<std::string> now = fingerprintOf(watched.file);
        const bool isSettled = std::exchange(watched.lastSeen, now) == now;
        if (!now || !isSettled || now == watched.reported) continue;
        watched.reported = now;
        return watched.unit;
    }
    return std::nullopt;
}

} // namespace warpwise
