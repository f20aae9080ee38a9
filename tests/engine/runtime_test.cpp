// Memory, copies, streams and the log, call by call.
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "engine/engine_fixture.h"
#include "simulator/engine/dispatch.h"

namespace warpwise::testing {
namespace {

using namespace engine;
using Titles = std::vector<std::string>;

constexpr const char* addsOne = "ld.u32 v, [a]; add.u32 v, v, 1; st.u32 [a], v;";

} // namespace

TEST_CASE_METHOD(EngineFixture, "Work runs only once the host waits for it") {
    void* word = onDevice();
    launch(addsOne, word);
    CHECK(runtime.launches == 0);
    CHECK(errorOf([&] { api::cudaStreamQuery(runtime, nullptr); }) == cudaErrorNotReady);
    CHECK(errorOf([&] { api::cudaStreamQuery(runtime, nullptr); }) == cudaSuccess);
    CHECK(fetch(word) == 1);
    CHECK(findings().empty());
}

TEST_CASE_METHOD(EngineFixture, "Streams conflict unless an event orders them") {
    void* word = onDevice();
    const std::array streams = {newStream(), newStream()};
    launch(addsOne, word, nullptr, streams[0]);
    Titles expected = {"streams that do not wait for each other"};
    SECTION("without one") {}
    SECTION("with one") {
        cudaEvent_t event = nullptr;
        api::cudaEventCreate(runtime, at(event));
        api::cudaEventRecord(runtime, event, streams[0]);
        api::cudaStreamWaitEvent(runtime, streams[1], event, 0);
        expected.clear();
    }
    launch(addsOne, word, nullptr, streams[1]);
    api::cudaDeviceSynchronize(runtime);
    CHECK(findings() == expected);
}

TEST_CASE_METHOD(EngineFixture, "A pitched copy moves its rows and nothing between them") {
    const std::array<uint8_t, 8> rows = {1, 2, 9, 9, 3, 4, 9, 9};
    std::array<uint8_t, 6> back{};
    void* array = onDevice(4);
    api::cudaMemcpy2D(runtime, array, 8, rows.data(), 4, 2, 2, cudaMemcpyHostToDevice);
    api::cudaMemcpy2D(runtime, back.data(), 3, array, 8, 2, 2, cudaMemcpyDeviceToHost);
    CHECK(back == std::array<uint8_t, 6>{1, 2, 0, 3, 4, 0});
    CHECK(errorOf([&] { api::cudaMemset2D(runtime, array, uint64_t{1} << 63, 0, 1, 3); }) == cudaErrorInvalidValue);
}

TEST_CASE_METHOD(EngineFixture, "A copy is refused when the host's block is too small") {
    std::array<uint32_t, 2> words{};
    host.block.heapBytes = 4;
    void* array = onDevice(2);
    CHECK(errorOf([&] { api::cudaMemcpy(runtime, words.data(), array, 8, cudaMemcpyDefault); }) ==
          cudaErrorInvalidValue);
    CHECK(findings() == Titles{"bad copy"});
}

TEST_CASE_METHOD(EngineFixture, "Registered memory has what the host last wrote, and gets what a kernel writes") {
    std::array<uint32_t, 2> words = {5, 0};
    api::cudaHostRegister(runtime, words.data(), sizeof words, 0);
    for (const uint32_t value : {10, 20}) {
        words = {value, value};
        launch(addsOne, words.data());
        api::cudaDeviceSynchronize(runtime);
        CHECK(words == std::array{value + 1, value});
    }
}

TEST_CASE_METHOD(EngineFixture, "Memory is freed once, and by its own function") {
    void* word = onDevice();
    api::cudaFree(runtime, word);
    CHECK(errorOf([&] { api::cudaFree(runtime, word); }) == cudaErrorInvalidValue);
    void* onHost = pinned();
    api::cudaFreeHost(runtime, onHost);
    CHECK(host.shared.empty());
    CHECK(findings() == Titles{"double free"});
}

TEST_CASE_METHOD(EngineFixture, "What is still queued when the program ends is checked all the same") {
    launch("st.u32 [a], %tid.x;", onDevice(), nullptr, nullptr, 2);
    runtime.finishAtExit(true);
    CHECK(findings() == Titles{"race in global memory", "exit without waiting"});
}

TEST_CASE_METHOD(EngineFixture, "A refused launch is a finding only if the program never asks") {
    CHECK(errorOf([&] { launch("", nullptr, nullptr, nullptr, 2000); }) != cudaSuccess);
    SECTION("silent") {
        CHECK(findings() == Titles{"failed launch"});
    }
    SECTION("asked") {
        api::cudaGetLastError(runtime, cudaErrorInvalidValue);
        CHECK(findings().empty());
    }
}

TEST_CASE("A block is refused when its threads need more registers than there are") {
    EngineFixture engine({}, {{}, {{"k", {.registers = 127}}}});
    CHECK(EngineFixture::errorOf([&] { engine.launch("", nullptr, nullptr, nullptr, 512); }) == cudaSuccess);
    CHECK(EngineFixture::errorOf([&] { engine.launch("", nullptr, nullptr, nullptr, 544); }) ==
          cudaErrorLaunchOutOfResources);
}

TEST_CASE("Each GPU answers from its profile") {
    for (const auto& [name, major, multiprocessors] : {std::tuple("t4", 7, 40), {"a100", 8, 108}, {"h100", 9, 132}}) {
        EngineFixture engine({.gpu = name});
        cudaDeviceProp properties{};
        int attribute = 0;
        api::cudaGetDeviceProperties(engine.runtime, engine.at(properties), 0);
        api::cudaDeviceGetAttribute(engine.runtime, engine.at(attribute), cudaDevAttrMaxTexture2DHeight, 0);
        CHECK(properties.major == major);
        CHECK(properties.multiProcessorCount == multiprocessors);
        CHECK(properties.maxGridSize[2] == 65535);
        CHECK(properties.maxTexture2D[1] == attribute);
        CHECK(attribute == 65536);
    }
}

TEST_CASE("A sleep moves the clock, and takes nothing from the budget of steps") {
    EngineFixture engine({.mostSteps = 1000});
    engine.launch("nanosleep.u32 1000000;", nullptr);
    api::cudaDeviceSynchronize(engine.runtime);
    CHECK(engine.runtime.device.clock.now() > 1'000'000);
    CHECK(engine.findings().empty());
}

TEST_CASE_METHOD(EngineFixture, "No flood of findings keeps a race out of the log") {
    for (unsigned line = 1; line <= 2 * records::mostOfAType; line++)
        runtime.log.finding(
            checkers::asWarning({FindingKind::race, "", "", "", {runtime.device.sources.intern("a.cu", line)}}));
    runtime.log.finding({FindingKind::race, "the one that matters", ""});
    CHECK(findings().back() == "the one that matters");
}

TEST_CASE("A call of random bytes is served, refused or ends the program, and the engine goes on") {
    // It has no memory that a pointer could lead to, so a copy from there ends it.
    struct Nowhere : FakeHost {
        void read(uint64_t, std::span<uint8_t>, bool isCopy) override {
            if (isCopy) throw Stopped();
        }
        void write(uint64_t, std::span<const uint8_t>, bool) override {}
        void callBack(const protocol::command::CallBack&) override {}
    };
    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat
    const OpenFile sink(std::fopen("/dev/null", "w"));
    std::array<unsigned, 3> outcomes{};
    for (int round = 0; round < 300; round++) {
        Nowhere host;
        Runtime runtime({.logDescriptor = fileno(sink.get())}, {}, host);
        const auto array = reinterpret_cast<uint64_t>(runtime.allocations.allocate(machine::Region::Kind::device, 256));
        try {
            for (int calls = 0; calls < 50; calls++) {
                std::string call = wire::encode(static_cast<uint16_t>(
                                       random() % (static_cast<unsigned>(protocol::CallId::reportTimeUp) + 2))) +
                                   wire::encode(protocol::Caller());
                for (int words = random() % 50 == 0 ? 1 : 12; words > 0; words--)
                    wire::put(call, std::array{array, array, uint64_t{0}, random() % 5, random() % 300,
                                               random() | uint64_t{1} << 60}[random() % 6]);
                outcomes[dispatch(runtime, call) == cudaSuccess ? 0 : 1]++;
            }
            runtime.finishAtExit(true);
        } catch (const Stopped&) {
            outcomes[2]++;
        }
    }
    CHECK(std::ranges::min(outcomes) > 100);
}

} // namespace warpwise::testing
