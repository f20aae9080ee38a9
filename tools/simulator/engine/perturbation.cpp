#include "simulator/engine/perturbation.h"

#include <set>

namespace warpwise::engine {
namespace {

// For all of a program's launches. Beyond it each counts as more than a copy, which gives the benefit of the doubt.
constexpr uint64_t mostSnapshotBytes = 128 << 20;

std::string_view asChars(const uint8_t* bytes, uint64_t count) {
    return {reinterpret_cast<const char*>(bytes), count};
}

} // namespace

Perturbation::Perturbation(Runtime& runtime) {
    if (!runtime.settings.sparesCopyKernels) return;
    for (const auto& [base, region] : runtime.device.memory.regions()) {
        if (region->released) continue;
        runtime.snapshotBytes += region->size;
        if (runtime.snapshotBytes > mostSnapshotBytes) {
            before_.clear();
            return;
        }
        before_.emplace(region, asChars(region->data, region->size));
    }
}

bool Perturbation::onlyCopied(const checkers::Footprint& footprint, const std::vector<uint8_t>& arguments) const {
    std::set<std::string_view> loaded;
    std::set<std::string_view> stored;
    for (const checkers::Touch& touch : footprint) {
        const auto old = before_.find(touch.region);
        if (old == before_.end() || touch.region->released || touch.intervals.size() != 1) return false;
        const auto [start, end] = touch.intervals.front();
        if (touch.writes()) stored.insert(asChars(touch.region->data + start, end - start));
        if (touch.kind != machine::AccessKind::store)
            loaded.insert(std::string_view(old->second).substr(start, end - start));
    }
    const auto isAnArgument = [&](std::string_view bytes) {
        return asChars(arguments.data(), arguments.size()).find(bytes) != std::string_view::npos;
    };
    return loaded.empty() ? std::ranges::all_of(stored, isAnArgument) : loaded == stored;
}

void Perturbation::apply(const checkers::Footprint& footprint, const std::vector<uint8_t>& arguments) const {
    if (onlyCopied(footprint, arguments)) return;
    for (const checkers::Touch& touch : footprint) {
        if (!touch.writes() || touch.region->released) continue;
        // Changing every byte changes a value of any type and size.
        for (const auto [start, end] : touch.intervals) {
            for (uint64_t offset = start; offset < end; offset++) touch.region->data[offset] += 0x11;
        }
    }
}

} // namespace warpwise::engine
