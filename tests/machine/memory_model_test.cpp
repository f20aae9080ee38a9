// The race checker against PTX's memory model: on the usual litmus tests, and on generated chains of hand-offs.
#include <random>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "machine/litmus.h"
#include "machine/machine_fixture.h"

namespace warpwise::testing {
namespace {

using Do = Action::Kind;

constexpr unsigned x = 0, y = 1, flag = 2, otherFlag = 3;

std::vector<checkers::Finding> findingsOf(const Litmus& litmus, uint64_t order = 0) {
    MachineFixture bench(ptxOf(litmus));
    machine::LaunchOptions options;
    options.orderSeed = order;
    options.stepBudget = 10'000'000;
    const MachineFixture::Run run =
        bench.launch("k", litmusBlocks, litmusThreads, {&bench.buffer(std::vector<uint32_t>(64))}, options);
    REQUIRE(run.outcome.kind == machine::Outcome::Kind::finished);
    for (const checkers::Finding& finding : run.findings) REQUIRE(finding.kind == FindingKind::race);
    return run.findings;
}

Action fence(Actor actor, bool isForBlock = false) {
    return {Do::fence, actor, 0, true, true, isForBlock};
}
Action release(Actor actor, unsigned place, bool isForBlock = false) {
    return {Do::raise, actor, place, false, true, isForBlock};
}
Action acquire(Actor actor, unsigned place, bool isForBlock = false) {
    return {Do::await, actor, place, true, false, isForBlock};
}
Action meet(Do kind, Actor actor, Actor other) {
    return {.kind = kind, .actor = actor, .other = other};
}

// One or two threads touch x, and pass the turn on from thread to thread to one that touches it too. Each hand-off is
// usually sound, and sometimes a little too weak.
class Chains {
public:
    explicit Chains(unsigned seed) : random_(seed) {
        const Actor last = anyActor();
        const bool lastWrites = !oneIn(3);
        for (unsigned chain = lastWrites && oneIn(2) ? 2 : 1; chain > 0; chain--) {
            Actor from = anyActor();
            litmus.push_back({lastWrites && !oneIn(3) ? Do::load : Do::store, from, x});
            for (unsigned hops = random_() % 3; hops > 0; hops--) {
                const Actor to = anyActor();
                handOver(std::exchange(from, to), to);
            }
            handOver(from, last);
        }
        litmus.push_back({lastWrites ? Do::store : Do::load, last, x});
    }

    Litmus litmus;

private:
    bool oneIn(unsigned count) { return random_() % count == 0; }
    Actor anyActor() {
        const unsigned block = oneIn(2) ? 1 : random_() % litmusBlocks;
        return {block, std::array{0U, 1U, 2U, 32U, 33U, 64U}[random_() % 6]};
    }
    Actor mostly(Actor actor) { return oneIn(12) ? Actor{actor.block, anyActor().thread} : actor; }

    void handOver(Actor from, Actor to) {
        if (from.block != to.block || oneIn(2)) return handOverByFlag(from, to);
        const Actor other = mostly(to);
        if (oneIn(4) || from == other) litmus.push_back({Do::blockBarrier, from});
        else if (from.thread / 32 == other.thread / 32) litmus.push_back(meet(Do::warpBarrier, from, other));
        else if (oneIn(8)) litmus.push_back(meet(Do::arrival, other, from));
        else litmus.push_back(meet(oneIn(2) ? Do::arrival : Do::pairBarrier, from, other));
    }

    void handOverByFlag(Actor from, Actor to) {
        const auto narrow = [&] { return oneIn(from.block == to.block ? 2 : 24); };
        const unsigned place = nextFlag_++;
        const bool fencesFirst = oneIn(2);
        const bool fencesAfter = oneIn(2);
        if (fencesFirst) litmus.push_back({Do::fence, mostly(from), 0, oneIn(2), true, narrow()});
        if (fencesFirst && oneIn(8)) litmus.push_back({Do::blockBarrier, from});
        litmus.push_back({oneIn(2) ? Do::raise : Do::add, from, place, false, !fencesFirst && !oneIn(12), narrow()});
        const bool isRelayed = oneIn(4);
        if (isRelayed) {
            const Actor relay = anyActor();
            litmus.push_back({Do::await, relay, place});
            litmus.push_back({Do::add, relay, place});
        }
        // A place keeps only its last write, so a narrow load's race with the write before the relay's cannot show.
        const bool mayBeNarrow = !isRelayed || from.block == to.block;
        litmus.push_back({Do::await, to, place, !fencesAfter && !oneIn(12), false, narrow() && mayBeNarrow});
        if (fencesAfter && oneIn(8)) litmus.push_back({Do::blockBarrier, to});
        if (fencesAfter) litmus.push_back({Do::fence, mostly(to), 0, true, oneIn(2), narrow()});
    }

    std::mt19937 random_;
    unsigned nextFlag_ = flag;
};

} // namespace

TEST_CASE("The usual litmus tests race exactly where PTX says so") {
    constexpr Actor a{0, 0}, b{1, 0}, c{2, 0}, besideA{0, 1}, nearA{0, 32}, farA{0, 64}, nearB{1, 32};
    const Action write{Do::store, a, x}, read{Do::load, b, x}, raise{Do::raise, a, flag}, await{Do::await, b, flag};
    const std::tuple<const char*, bool, Litmus> tests[] = {
        {"MP, relaxed", true, {write, raise, await, read}},
        {"MP, release and acquire", false, {write, release(a, flag), acquire(b, flag), read}},
        {"MP, two fences", false, {write, fence(a), raise, await, fence(b), read}},
        {"MP, only the writer fences", true, {write, fence(a), raise, await, read}},
        {"MP, only the reader fences", true, {write, raise, await, fence(b), read}},
        {"MP, the write after the fence", true, {fence(a), write, raise, await, fence(b), read}},
        {"MP, the reader fences too soon", true, {write, fence(a), raise, fence(b), await, read}},
        {"MP, another lane fences", true, {write, fence(besideA), raise, await, fence(b), read}},
        {"MP, block fences across blocks", true, {write, fence(a, true), raise, await, fence(b, true), read}},
        {"MP, block scope within a block",
         false,
         {write, release(a, flag, true), acquire(nearA, flag, true), {Do::load, nearA, x}}},
        {"MP, a release of another flag", true, {write, release(a, otherFlag), raise, acquire(b, flag), read}},
        {"MP, through an addition",
         false,
         {write, release(a, flag), {Do::await, c, flag}, {Do::add, c, flag}, acquire(b, flag), read}},
        {"WRC, cumulative",
         false,
         {write, release(a, flag), acquire(c, flag), release(c, otherFlag), acquire(b, otherFlag), read}},
        {"WRC, relayed without order",
         true,
         {write, release(a, flag), {Do::await, c, flag}, {Do::raise, c, otherFlag}, acquire(b, otherFlag), read}},
        {"ISA2, block scope and then device",
         false,
         {write, release(a, flag, true), acquire(nearA, flag, true), release(nearA, otherFlag), acquire(b, otherFlag),
          read}},
        {"barriers on both sides",
         false,
         {write, {Do::blockBarrier, a}, release(nearA, flag), acquire(nearB, flag), {Do::blockBarrier, b}, read}},
        {"SB, fences and no flag", true, {write, fence(a), {Do::load, a, y}, {Do::store, b, y}, fence(b), read}},
        {"LB", true, {{Do::load, a, x}, {Do::store, a, y}, {Do::load, b, y}, {Do::store, b, x}}},
        {"CoRR, atomics alone", false, {raise, await, await}},
        {"block-scoped additions across blocks",
         true,
         {{Do::add, a, x, false, false, true}, {Do::add, b, x, false, false, true}}},
        {"a barrier among its participants", false, {write, meet(Do::pairBarrier, a, nearA), {Do::load, nearA, x}}},
        {"a barrier of others", true, {write, meet(Do::pairBarrier, farA, nearA), {Do::load, nearA, x}}},
        {"an arrival waits for nothing", true, {write, meet(Do::arrival, nearA, a), {Do::load, nearA, x}}},
        {"two readers, one awaited",
         true,
         {{Do::load, a, x},
          {Do::load, c, x},
          release(a, flag),
          {Do::raise, c, y},
          acquire(b, flag),
          {Do::await, b, y},
          {Do::store, b, x}}},
    };
    for (const auto& [name, races, litmus] : tests) {
        INFO(name);
        CHECK(racesByDefinition(litmus) == races);
        CHECK(findingsOf(litmus).empty() != races);
    }
}

TEST_CASE("The message for a hand-off names what it lacks") {
    constexpr Actor a{0, 0}, b{1, 0};
    const auto adviceOn = [](const Litmus& litmus) { return findingsOf(litmus).at(0).advice; };
    CHECK(adviceOn({{Do::store, a, x}, release(a, flag), {Do::await, b, flag}, {Do::load, b, x}})
              .find("reader needs a fence") != std::string::npos);
    CHECK(adviceOn({{Do::add, a, x, false, false, true}, {Do::add, b, x}}).find("atomicAdd_block") !=
          std::string::npos);
}

TEST_CASE("A generated chain of hand-offs races exactly when the brute-force judge says so") {
    std::array<unsigned, 2> seen{};
    for (unsigned seed = 0; seed < 1500; seed++) {
        const Litmus litmus = Chains(seed).litmus;
        const bool races = racesByDefinition(litmus);
        seen[races ? 1 : 0]++;
        INFO("seed " << seed << "\n" << ptxOf(litmus));
        REQUIRE(findingsOf(litmus, seed % 3).empty() != races);
    }
    CHECK(std::min(seen[0], seen[1]) > 400);
}

TEST_CASE("A vector clock is a map from agents to their latest times") {
    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat
    std::array<checkers::VectorClock, 6> clocks;
    std::array<std::map<checkers::Agent, checkers::Time>, 6> maps;
    std::array<checkers::Agent, 60> agents{};
    for (checkers::Agent& agent : agents) agent = random() >> random() % 64;
    for (int round = 0; round < 2000; round++) {
        const size_t one = random() % clocks.size();
        const size_t other = random() % clocks.size();
        if (round % 4 == 0) {
            clocks[one].join(clocks[other]);
            for (const auto& [agent, time] : maps[other]) maps[one][agent] = std::max(maps[one][agent], time);
        } else {
            const checkers::Agent agent = agents[random() % agents.size()];
            const checkers::Time time = random() % (round + 1);
            clocks[one].advance(agent, time);
            maps[one][agent] = std::max(maps[one][agent], time);
        }
        REQUIRE(
            std::ranges::all_of(agents, [&](checkers::Agent agent) { return clocks[one][agent] == maps[one][agent]; }));
    }
}

} // namespace warpwise::testing
