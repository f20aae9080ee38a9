// A Runtime whose program is the test itself, with no compiler, client or second process in between.
#pragma once

#include <cstdio>

#include "base/safe_files.h"
#include "simulator/engine/api/api.h"

namespace warpwise::testing {

/// Its ordinary memory is the test's own.
class FakeHost : public engine::Host {
public:
    uint8_t* share(uint64_t address, uint64_t size) override {
        return (shared[address] = std::vector<uint8_t>(size)).data();
    }
    void unshare(uint64_t address) override { shared.erase(address); }
    void read(uint64_t address, std::span<uint8_t> into, bool) override {
        std::memcpy(into.data(), reinterpret_cast<const void*>(address), into.size());
    }
    void write(uint64_t address, std::span<const uint8_t> bytes, bool) override {
        std::memcpy(reinterpret_cast<void*>(address), bytes.data(), bytes.size());
    }
    protocol::HostBlock measure(uint64_t) override { return block; }
    void protect(uint64_t address, uint64_t, int access) override { protection[address] = access; }
    void print(std::string_view text) override { printed += text; }
    void callBack(const protocol::command::CallBack& back) override { back.function(back.data); }
    bool yield() override {
        if (otherThread) otherThread();
        return otherThread != nullptr;
    }
    bool hidesMemory() override { return false; }

    std::map<uint64_t, std::vector<uint8_t>> shared;
    std::map<uint64_t, int> protection;
    protocol::HostBlock block;
    std::string printed;
    std::function<void()> otherThread;
};

class EngineFixture {
public:
    /// Its kernels each take two pointers, `a` and `b`.
    explicit EngineFixture(EngineSettings settings = {}, engine::Inputs inputs = {});

    template <class T>
    engine::HostPointer<T> at(T& value) {
        return {runtime, reinterpret_cast<uint64_t>(&value)};
    }

    /// What the call returns to the program.
    static cudaError_t errorOf(const std::function<void()>& call);

    /// Words that hold zero.
    void* onDevice(size_t words = 1);
    void* pinned();
    cudaStream_t newStream();
    /// `body` has the registers a, b, v and p.
    void launch(const std::string& body, void* a, void* b = nullptr, cudaStream_t stream = nullptr,
                unsigned threads = 1);
    uint32_t fetch(const void* word);
    /// A pinned word, as the host's code reaches it: through the guard, if its page is protected.
    uint32_t hostReads(void* word);
    void hostWrites(void* word, uint32_t value);

    /// Closes the log.
    std::vector<records::Record> records();
    /// The titles of its findings.
    std::vector<std::string> findings();

    FakeHost host;
    OpenFile logFile{std::tmpfile()};
    engine::Runtime runtime;

private:
    uint32_t touch(void* word, std::optional<uint32_t> stored);

    std::deque<char> symbols_;
};

} // namespace warpwise::testing
