// The race checker's packed record, against a plain array.
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "simulator/checkers/stamps.h"

namespace warpwise::checkers {
namespace {

constexpr uint64_t places = 8 * Stamps::mostRecentPages * Stamps::pageSize;
constexpr Stamp horizon = stamp::at(1);

size_t countWrongStamps(Stamps& stamps, const std::vector<Stamp>& expected) {
    size_t wrong = 0;
    for (uint64_t place = 0; place < expected.size(); place++) wrong += stamps[place] != expected[place] ? 1 : 0;
    return wrong;
}

} // namespace

TEST_CASE("Packed stamps read as they were written, and take a fraction of the memory") {
    std::mt19937 random(1);
    Stamps stamps(places, Stamps::Saving::time);
    std::vector<Stamp> expected(places);
    for (uint64_t place = 0; place < places; place++) {
        const bool isOdd = place < 1000 || random() % 200 == 0;
        const uint64_t thread = place / 1000 % 2 == 0 ? place % 256 : 0;
        expected[place] = stamp::at(1 + place / 256) + (isOdd ? random() : thread << stamp::threadShift);
        stamps[place] = expected[place];
        stamps.tidy(horizon);
    }
    CHECK(stamps.bytesInUse() < places * sizeof(Stamp) / 5);
    size_t wrong = 0;
    for (int round = 0; round < 50'000; round++) {
        const uint64_t place = random() % places;
        wrong += stamps[place] != expected[place] ? 1 : 0;
        stamps[place] = ++expected[place];
        stamps.tidy(horizon);
    }
    CHECK(wrong == 0);
}

TEST_CASE("Stamps of any stride and step come back from packing unchanged") {
    std::mt19937_64 random(1);
    Stamps stamps(places, Stamps::Saving::memory);
    std::vector<Stamp> expected(places);
    for (uint64_t start = 0; start < places;) {
        const uint64_t stride = 1 + random() % 40;
        const uint64_t end = std::min(places, start + random() % 3000);
        for (uint64_t first = start; first < start + stride; first++) {
            // Steps of every width, some too wide for a run. A quarter of the sequences stay empty.
            const auto step = static_cast<Stamp>(static_cast<int64_t>(random()) >> (24 + random() % 40));
            if (random() % 4 == 0) continue;
            for (uint64_t place = first; place < end; place += stride)
                stamps[place] = expected[place] = (Stamp{1} << 60) + first + (place - first) / stride * step;
        }
        stamps.tidy(horizon);
        start = end;
    }
    CHECK(stamps.bytesInUse() < places * sizeof(Stamp) * 3 / 4); // or too little was packed to prove anything
    CHECK(countWrongStamps(stamps, expected) == 0);
}

TEST_CASE("A stride loop over elements of several bytes leaves their stamps packed") {
    constexpr uint64_t threads = 1024;
    for (const uint64_t width : {1, 3, 4, 12}) {
        Stamps stamps(places, Stamps::Saving::memory);
        std::vector<Stamp> expected(places);
        // Each warp runs its whole loop before the next, and each byte of an element has a line of its own.
        for (uint64_t warp = 0; warp < threads; warp += machine::warpSize) {
            for (uint64_t element = warp; (element + machine::warpSize) * width <= places; element += threads) {
                for (uint64_t byte = 0; byte < machine::warpSize * width; byte++) {
                    const uint64_t thread = warp + byte / width;
                    stamps[element * width + byte] = expected[element * width + byte] =
                        stamp::at(1 + thread / 256) + (thread % 256 << stamp::threadShift) + byte % width;
                }
                stamps.tidy(horizon);
            }
        }
        INFO(width);
        CHECK(stamps.bytesInUse() < places * sizeof(Stamp) / 5);
        CHECK(countWrongStamps(stamps, expected) == 0);
    }
}

} // namespace warpwise::checkers
