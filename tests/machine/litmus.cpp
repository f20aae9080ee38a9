#include "machine/litmus.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace warpwise::testing {
namespace {

using ActionKind = Action::Kind;
using Relation = std::vector<std::vector<bool>>;

bool writes(const Action& action) {
    return action.kind >= ActionKind::store && action.kind <= ActionKind::add;
}
bool isStrong(const Action& action) {
    return action.kind >= ActionKind::raise && action.kind <= ActionKind::fence;
}
bool isAccess(const Action& action) {
    return action.kind <= ActionKind::await;
}

bool inWarpOf(Actor a, Actor b) {
    return a.block == b.block && a.thread / 32 == b.thread / 32;
}

// Whether what the actor did before the action comes before it.
bool entersInto(const Action& action, Actor actor) {
    switch (action.kind) {
        case ActionKind::blockBarrier: return actor.block == action.actor.block;
        case ActionKind::warpBarrier: return actor == action.actor || actor == action.other;
        case ActionKind::pairBarrier:
        case ActionKind::arrival: return inWarpOf(actor, action.actor) || inWarpOf(actor, action.other);
        default: return actor == action.actor;
    }
}

// And whether what it does afterwards comes after it.
bool waitsFor(const Action& action, Actor actor) {
    return action.kind == ActionKind::arrival ? inWarpOf(actor, action.other) : entersInto(action, actor);
}

void close(Relation& relation) {
    for (size_t via = 0; via < relation.size(); via++) {
        for (std::vector<bool>& from : relation) {
            for (size_t to = 0; from[via] && to < relation.size(); to++) from[to] = from[to] || relation[via][to];
        }
    }
}

Relation programAndBarrierOrder(const Litmus& litmus) {
    Relation order(litmus.size(), std::vector<bool>(litmus.size()));
    for (unsigned index = 0; index < litmusBlocks * litmusThreads; index++) {
        const Actor actor{index / litmusThreads, index % litmusThreads};
        for (size_t a = 0; a < litmus.size(); a++) {
            for (size_t b = a + 1; waitsFor(litmus[a], actor) && b < litmus.size(); b++)
                order[a][b] = order[a][b] || entersInto(litmus[b], actor);
        }
    }
    close(order);
    return order;
}

bool areMorallyStrong(const Action& a, const Action& b) {
    return isStrong(a) && isStrong(b) && (a.actor.block == b.actor.block || (!a.isForBlock && !b.isForBlock));
}

// The read sees the write, or what additions have made of it.
bool observes(const Litmus& litmus, size_t write, size_t read) {
    const bool reads = litmus[read].kind == ActionKind::await || litmus[read].kind == ActionKind::add;
    if (write >= read || !reads || !writes(litmus[write]) || litmus[write].place != litmus[read].place) return false;
    size_t previous = write;
    for (size_t next = write + 1; next <= read; next++) {
        if (next != read && !(writes(litmus[next]) && litmus[next].place == litmus[write].place)) continue;
        if (litmus[next].kind == ActionKind::raise || !areMorallyStrong(litmus[previous], litmus[next])) return false;
        previous = next;
    }
    return true;
}

std::string instructionFor(const Action& action, size_t number, unsigned raises) {
    const char* order = action.acquires   ? (action.releases ? "acq_rel" : "acquire")
                        : action.releases ? "release"
                                          : "relaxed";
    const std::string strength = fmt::format("{}.{}", order, action.isForBlock ? "cta" : "gpu");
    const std::string at = fmt::format("[a+{}]", 4 * action.place);
    const unsigned id = 1 + number % 15;
    switch (action.kind) {
        case ActionKind::load: return fmt::format("ld.u32 v, {};", at);
        case ActionKind::store: return fmt::format("st.u32 {}, {};", at, 100 + number);
        case ActionKind::raise: return fmt::format("st.{}.u32 {}, 1;", strength, at);
        case ActionKind::add: return fmt::format("atom.{}.add.u32 v, {}, 1;", strength, at);
        case ActionKind::await:
            return fmt::format("poll{0}: ld.{1}.u32 v, {2}; setp.lt.u32 q, v, {3}; @q bra poll{0};", number, strength,
                               at, raises);
        case ActionKind::fence: return fmt::format("fence.{};", strength);
        case ActionKind::blockBarrier: return "bar.sync 0;";
        case ActionKind::warpBarrier:
            return fmt::format("bar.warp.sync {};", 1U << action.actor.thread % 32 | 1U << action.other.thread % 32);
        case ActionKind::pairBarrier: return fmt::format("bar.sync {}, 64;", id);
        default:
            return fmt::format("setp.eq.u32 q, w, {0}; @q bar.arrive {1}, 64; @!q bar.sync {1}, 64;",
                               action.actor.thread / 32, id);
    }
}

} // namespace

std::string ptxOf(const Litmus& litmus) {
    std::string text = ".entry k(.param .u64 array) { .reg .b32 v, w; .reg .b64 a; .reg .pred p, q;\n"
                       "ld.param.u64 a, [array]; shr.u32 w, %tid.x, 5;\n";
    std::map<unsigned, unsigned> raises;
    for (size_t number = 0; number < litmus.size(); number++) {
        const Action& action = litmus[number];
        const bool byWarps = action.kind >= ActionKind::pairBarrier;
        const Actor other = action.kind >= ActionKind::warpBarrier ? action.other : action.actor;
        const auto choose = [&](Actor actor) {
            return fmt::format("{}, {}", byWarps ? "w" : "%tid.x", actor.thread / (byWarps ? 32 : 1));
        };
        text += action.kind == ActionKind::blockBarrier
                    ? "setp.eq.u32 p, w, w; "
                    : fmt::format("setp.eq.u32 p, {}; setp.eq.or.u32 p, {}, p; ", choose(action.actor), choose(other));
        if (writes(action)) raises[action.place]++;
        text += fmt::format("setp.eq.and.u32 p, %ctaid.x, {1}, p; @!p bra past{0};\n    {2}\npast{0}: ", number,
                            action.actor.block, instructionFor(action, number, raises[action.place]));
    }
    return text + "ret; }";
}

// A release pattern and an acquire pattern may reach across a barrier, which docs/architecture.md explains.
bool racesByDefinition(const Litmus& litmus) {
    const size_t count = litmus.size();
    const Relation local = programAndBarrierOrder(litmus);
    const auto reaches = [&](size_t end, size_t access, bool isBefore) {
        return end == access ||
               (litmus[end].kind == ActionKind::fence && (isBefore ? local[end][access] : local[access][end]));
    };
    Relation order = local;
    for (size_t pair = 0; pair < count * count; pair++) {
        const size_t write = pair / count;
        const size_t read = pair % count;
        for (size_t ends = 0; observes(litmus, write, read) && ends < count * count; ends++) {
            const size_t release = ends / count;
            const size_t acquire = ends % count;
            if (litmus[release].releases && litmus[acquire].acquires && reaches(release, write, true) &&
                reaches(acquire, read, false) && areMorallyStrong(litmus[release], litmus[acquire]))
                order[release][acquire] = true;
        }
    }
    close(order);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            const bool conflict = isAccess(litmus[a]) && isAccess(litmus[b]) && litmus[a].place == litmus[b].place &&
                                  (writes(litmus[a]) || writes(litmus[b]));
            if (conflict && !order[a][b] && !areMorallyStrong(litmus[a], litmus[b])) return true;
        }
    }
    return false;
}

} // namespace warpwise::testing
