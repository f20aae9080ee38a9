// Seeded kernels of random shared and global accesses, with a barrier between some. A brute-force judge knows
// which of them race.
#include <random>

#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>

#include "machine/machine_fixture.h"

namespace warpwise::testing {
namespace {

constexpr unsigned places = 256;

// Threads below `below` touch place (global index * stride + offset) % places, where in shared memory the index is
// the thread's own.
struct Touch {
    bool isShared, stores, thenBarrier;
    unsigned stride, offset, below;
};

struct RandomKernel {
    unsigned blocks;
    unsigned threads;
    std::vector<Touch> touches;

    explicit RandomKernel(unsigned seed) {
        std::mt19937 random(seed);
        const auto pick = [&](std::initializer_list<unsigned> choices) {
            return choices.begin()[random() % choices.size()];
        };
        blocks = pick({1, 1, 2});
        threads = pick({2, 32, 40, 96});
        for (unsigned count = 2 + random() % 4; count > 0; count--) {
            touches.push_back({pick({0, 1}) != 0, pick({0, 1}) != 0, pick({0, 1, 1}) != 0, pick({1, 1, 1, 1, 0, 3}),
                               pick({0, 0, 0, 1, 32, 200}), pick({1024, 1024, 1, 17})});
        }
    }

    // Every store has a value of its own, so none is a harmless repeat. The last lines fold all that was read into a
    // result.
    std::string ptx() const {
        std::string text = R"(.entry k(.param .u64 array, .param .u64 sums) {
            .reg .b32 t, g, i, v, sum; .reg .b64 at, base<2>; .reg .pred p; .shared .b32 tile[256];
            mov.u32 t, %tid.x; mad.lo.u32 g, %ctaid.x, %ntid.x, t; mov.u32 sum, 0;
            ld.param.u64 base0, [array]; cvta.shared.u64 base1, tile;
            mov.u32 i, t;
            clear: mad.wide.u32 at, i, 4, base1; st.u32 [at], 0; add.u32 i, i, %ntid.x; setp.lt.u32 p, i, 256; @p bra clear;
            bar.sync 0;)";
        unsigned number = 0;
        for (const Touch& touch : touches) {
            text += fmt::format(
                "mad.lo.u32 i, {}, {}, {}; rem.u32 i, i, {}; mad.wide.u32 at, i, 4, base{:d}; setp.lt.u32 p, t, {};\n",
                touch.isShared ? "t" : "g", touch.stride, touch.offset, places, touch.isShared, touch.below);
            text += touch.stores ? fmt::format("add.u32 v, g, {}; @p st.u32 [at], v;\n", ++number * 1000)
                                 : "mov.u32 v, 0; @p ld.u32 v, [at]; mad.lo.u32 sum, sum, 31, v;\n";
            if (touch.thenBarrier) text += "bar.sync 0;\n";
        }
        return text + "ld.param.u64 at, [sums]; mad.wide.u32 at, g, 4, at; st.u32 [at], sum; ret; }";
    }

    bool races() const {
        struct Event {
            unsigned block, thread, phase;
            bool stores;
        };
        std::map<std::tuple<bool, unsigned, unsigned>, std::vector<Event>> byPlace;
        unsigned phase = 0;
        for (const Touch& touch : touches) {
            for (unsigned g = 0; g < blocks * threads; g++) {
                const Event now{g / threads, g % threads, phase, touch.stores};
                if (now.thread >= touch.below) continue;
                const unsigned place = ((touch.isShared ? now.thread : g) * touch.stride + touch.offset) % places;
                std::vector<Event>& earlier = byPlace[{touch.isShared, touch.isShared ? now.block : 0, place}];
                for (const Event& then : earlier) {
                    const bool isOrdered =
                        then.block == now.block && (then.thread == now.thread || then.phase != now.phase);
                    if (!isOrdered && (then.stores || now.stores)) return true;
                }
                earlier.push_back(now);
            }
            phase += touch.thenBarrier ? 1 : 0;
        }
        return false;
    }
};

} // namespace

TEST_CASE("A race is found exactly when there is one, and without one every warp order gives the same result") {
    std::array<unsigned, 2> seen{};
    for (unsigned seed = 0; seed < 1000; seed++) {
        const RandomKernel kernel(seed);
        const bool races = kernel.races();
        seen[races ? 1 : 0]++;
        std::vector<uint32_t> firstResult;
        for (const uint64_t order : {0, 1, 2}) {
            INFO("seed " << seed << ", order " << order << "\n" << kernel.ptx());
            MachineFixture bench(kernel.ptx());
            const machine::Region& array = bench.buffer(std::vector<uint32_t>(places));
            const machine::Region& sums = bench.buffer(std::vector<uint32_t>(size_t{kernel.blocks} * kernel.threads));
            machine::LaunchOptions options;
            options.orderSeed = order;
            const MachineFixture::Run run = bench.launch("k", kernel.blocks, kernel.threads, {&array, &sums}, options);
            REQUIRE(run.outcome.kind == machine::Outcome::Kind::finished);
            REQUIRE(run.findings.empty() != races);
            if (races) {
                REQUIRE(run.findings[0].kind == FindingKind::race);
                REQUIRE_FALSE(run.findings[0].isWarning());
                continue;
            }
            std::vector<uint32_t> result = MachineFixture::contents<uint32_t>(array);
            for (const uint32_t sum : MachineFixture::contents<uint32_t>(sums)) result.push_back(sum);
            if (order == 0) firstResult = result;
            REQUIRE(result == firstResult);
        }
    }
    CHECK(std::min(seen[0], seen[1]) > 200);
}

} // namespace warpwise::testing
