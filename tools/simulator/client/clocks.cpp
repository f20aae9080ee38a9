// Stands in front of the C library's clocks, to tell the engine when the program reads one.
#include "simulator/client/connection.h"

#include <sys/time.h>
#include <chrono>
#include <cstdlib>
#include <ctime>

using namespace warpwise::client;

namespace {

// A loop that watches the clock is not worth a message for each turn.
void noteReading() {
    constexpr unsigned mostInARow = 2;
    static std::atomic<uint64_t> readings = 0;
    static thread_local unsigned inARow = 0;
    static thread_local uint64_t callsBefore = 0;
    if (doing() != Doing::hostCode || callsMade() == 0) return;
    const uint64_t number = ++readings;
    inARow = callsMade() == callsBefore ? inARow + 1 : 1;
    if (inARow <= mostInARow) remote::noteClockReading(number);
    callsBefore = callsMade();
}

} // namespace

// Under other names, since the library's headers may define these inline.
EXPORTED int notedClockGetTime(clockid_t which, timespec* time) __asm__("clock_gettime");
EXPORTED int notedGetTimeOfDay(timeval* time, void* zone) __asm__("gettimeofday");
EXPORTED clock_t notedClock() __asm__("clock");
EXPORTED time_t fixableTime(time_t* result) __asm__("time");

// A lab's harness often seeds its inputs with the time, and must still give each answer the same ones.
time_t fixableTime(time_t* result) {
    static const auto next = original<decltype(fixableTime)>("time");
    static const bool isFixed = std::getenv("WARPWISE_FIXED_DATE") != nullptr;
    if (!isFixed) return next(result);
    static const auto firstCall = std::chrono::steady_clock::now();
    constexpr time_t date = 1'800'000'000;
    const time_t now = date + (std::chrono::steady_clock::now() - firstCall) / std::chrono::seconds(1);
    return result != nullptr ? *result = now : now;
}

int notedClockGetTime(clockid_t which, timespec* time) {
    static const auto next = original<decltype(notedClockGetTime)>("clock_gettime");
    noteReading();
    return next(which, time);
}

int notedGetTimeOfDay(timeval* time, void* zone) {
    static const auto next = original<decltype(notedGetTimeOfDay)>("gettimeofday");
    noteReading();
    return next(time, zone);
}

clock_t notedClock() {
    static const auto next = original<decltype(notedClock)>("clock");
    noteReading();
    return next();
}
