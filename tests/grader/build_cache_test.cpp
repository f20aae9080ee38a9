// The store under the compiler's cache: damage, eviction, and several users at once.
#include "grader/build_cache.h"

#include <atomic>
#include <future>

#include <catch2/catch_test_macros.hpp>

#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;

namespace {

Key keyOf(const std::string& text) {
    return Key().add(text);
}

void makeOlder(const fs::path& file, int hours) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(hours));
}

} // namespace

TEST_CASE("A cache key tells apart the order of its parts, and where they end") {
    CHECK(keyOf("a").add("b").value() == keyOf("a").add("b").value());
    CHECK(keyOf("a").add("b").value() != keyOf("b").add("a").value());
    CHECK(keyOf("ab").add("").value() != keyOf("a").add("b").value());
}

TEST_CASE("A damaged cache entry is a miss, and can be replaced") {
    const Folder folder;
    const BuildCache cache(folder.path(), mebibyte);
    cache.store(keyOf("other"), "other bytes");
    cache.store(keyOf("key"), "some bytes");
    REQUIRE(cache.load(keyOf("key")) == "some bytes");

    const fs::path file = cache.find(keyOf("key")).value();
    const std::string whole = readFile(file);
    const std::vector<std::string> damaged = {"", whole.substr(0, whole.size() - 1), edited(whole, "some", "same"),
                                              readFile(cache.find(keyOf("other")).value())};
    for (const std::string& bytes : damaged) {
        writeFile(file, bytes);
        CHECK_FALSE(cache.load(keyOf("key")));
        CHECK_FALSE(cache.find(keyOf("key")));
    }
    cache.store(keyOf("key"), "some bytes");
    CHECK(cache.load(keyOf("key")) == "some bytes");
}

TEST_CASE("A full cache evicts what was used longest ago, and what a killed run left") {
    const Folder folder;
    const BuildCache cache(folder.path(), mebibyte);
    const std::string bytes(400'000, 'x');
    cache.store(keyOf("first"), bytes);
    cache.store(keyOf("second"), bytes);
    const fs::path first = cache.find(keyOf("first")).value();
    const fs::path halfWritten = folder.write(first.string() + ".AbCdEf", bytes);
    makeOlder(halfWritten, 3);
    makeOlder(first, 2);
    makeOlder(cache.find(keyOf("second")).value(), 1);
    REQUIRE(cache.load(keyOf("first")));

    cache.store(keyOf("third"), bytes);
    cache.store(keyOf("too large"), std::string(mebibyte, 'x'));
    CHECK(cache.find(keyOf("first")));
    CHECK(cache.find(keyOf("third")));
    CHECK_FALSE(cache.find(keyOf("second")));
    CHECK_FALSE(cache.find(keyOf("too large")));
    CHECK_FALSE(fs::exists(halfWritten));
}

TEST_CASE("Users of one cache entry at once each get a whole one") {
    const Folder folder;
    const BuildCache cache(folder.path(), 16 * mebibyte);
    std::atomic<int> whole = 0;
    const auto use = [&](char letter) {
        for (int i = 0; i < 25; ++i) {
            cache.store(keyOf("key"), std::string(100'000, letter));
            const std::string got = cache.load(keyOf("key")).value_or("?");
            if (got == std::string(100'000, got[0])) ++whole;
        }
    };
    std::vector<std::future<void>> users;
    for (const char letter : {'a', 'b', 'c', 'd'}) users.push_back(std::async(std::launch::async, use, letter));
    for (std::future<void>& user : users) user.get();
    CHECK(whole == 100);
}
