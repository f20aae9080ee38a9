// Kernels that wait for another stream, or for the host.
#include <catch2/catch_test_macros.hpp>

#include "engine/engine_fixture.h"

namespace warpwise::testing {
namespace {

using namespace engine;
using Titles = std::vector<std::string>;

std::string awaits(int value) {
    const std::string label = "poll" + std::to_string(value);
    return label + ": ld.volatile.u32 v, [a]; setp.ne.u32 p, v, " + std::to_string(value) + "; @p bra " + label +
           "; membar.sys;";
}

constexpr const char* addsToB = "ld.u32 v, [b]; add.u32 v, v, 1; st.u32 [b], v;";

} // namespace

TEST_CASE_METHOD(EngineFixture, "A kernel waits for one that is launched later, in another stream") {
    void* flag = onDevice();
    void* data = onDevice();
    cudaStream_t consumer = newStream();
    launch(awaits(1) + addsToB, flag, data, consumer);
    Titles expected;
    SECTION("and may read what that fenced") {
        launch("st.u32 [b], 41; membar.gl; st.volatile.u32 [a], 1;", flag, data, newStream());
    }
    SECTION("but not what it did not") {
        launch("st.u32 [b], 41; st.volatile.u32 [a], 1;", flag, data, newStream());
        expected = {"streams that do not wait for each other"};
    }
    api::cudaStreamSynchronize(runtime, consumer);
    api::cudaDeviceSynchronize(runtime);
    CHECK(fetch(data) == 42);
    CHECK(findings() == expected);
}

TEST_CASE_METHOD(EngineFixture, "A kernel that counts its tries lets another stream go too") {
    void* flag = onDevice();
    launch("poll: red.add.u32 [b], 1; ld.volatile.u32 v, [a]; setp.eq.u32 p, v, 0; @p bra poll;", flag, onDevice(),
           newStream());
    api::cudaMemsetAsync(runtime, flag, 1, 4, newStream());
    api::cudaDeviceSynchronize(runtime);
    CHECK(runtime.queue.pending().empty());
    CHECK(findings().empty());
}

TEST_CASE("A kernel waits in vain for one behind it in its own stream") {
    EngineFixture engine;
    void* flag = engine.onDevice();
    engine.launch(awaits(1), flag);
    engine.launch("st.volatile.u32 [a], 1;", flag);
    CHECK_THROWS_AS(api::cudaDeviceSynchronize(engine.runtime), Stopped);
    CHECK(engine.findings() == Titles{"endless wait"});
}

TEST_CASE_METHOD(EngineFixture, "A race is found across the time for which its kernel was suspended") {
    void* flag = onDevice();
    void* data = onDevice(2);
    launch("setp.eq.u32 p, %tid.x, 0; @p st.u32 [b], 7;" + awaits(1) + "setp.eq.u32 p, %tid.x, 1; @p ld.u32 v, [b];",
           flag, data, newStream(), 2);
    launch("st.u32 [b+4], 1; st.volatile.u32 [a], 1;", flag, data, newStream());
    api::cudaDeviceSynchronize(runtime);
    CHECK(findings() == Titles{"race in global memory"});
}

TEST_CASE_METHOD(EngineFixture, "The host and a kernel take turns through pinned memory") {
    void* flag = pinned();
    void* data = pinned();
    launch(std::string("st.volatile.u32 [a], 1;") + awaits(2) + addsToB + "membar.sys; st.volatile.u32 [a], 3;", flag,
           data);
    CHECK(hostReads(flag) == 1);
    hostWrites(data, 41);
    hostWrites(flag, 2);
    CHECK(hostReads(flag) == 3);
    CHECK(hostReads(data) == 42);
    api::cudaDeviceSynchronize(runtime);
    CHECK(findings().empty());
}

TEST_CASE_METHOD(EngineFixture, "Another thread raises the flag while the first waits for the kernel") {
    void* flag = pinned();
    launch(awaits(1), flag);
    host.otherThread = [&] { hostWrites(flag, 1); };
    api::cudaDeviceSynchronize(runtime);
    CHECK(runtime.queue.pending().empty());
    CHECK(findings().empty());
}

TEST_CASE_METHOD(EngineFixture, "A volatile store is a flag if the host polls it, and a result if it looks once") {
    void* word = pinned();
    launch("st.volatile.u32 [a], 1;", word);
    CHECK(hostReads(word) == 0);
    Titles expected = {"read too early"};
    SECTION("once") {}
    SECTION("again") {
        CHECK(hostReads(word) == 1);
        expected.clear();
    }
    api::cudaDeviceSynchronize(runtime);
    CHECK(findings() == expected);
}

TEST_CASE_METHOD(EngineFixture, "The host sees old values when it reads a result too early") {
    void* word = pinned();
    launch("st.u32 [a], 1;", word);
    CHECK(hostReads(word) == 0);
    api::cudaDeviceSynchronize(runtime);
    CHECK(hostReads(word) == 1);
    CHECK(findings() == Titles{"read too early"});
}

} // namespace warpwise::testing
