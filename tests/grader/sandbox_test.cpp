#include <csignal>

#include <catch2/catch_test_macros.hpp>

#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;

namespace {

Outcome shell(const std::string& script, Limits limits = {}) {
    return runProcess({.arguments = {"sh", "-c", script}, .limits = limits});
}

} // namespace

TEST_CASE("A child's output, status and signal come back") {
    const Outcome outcome = shell("echo out; echo err >&2; exit 3");
    CHECK(outcome.out == "out\n");
    CHECK(outcome.err == "err\n");
    CHECK(outcome.exitCode == 3);
    CHECK(shell("kill -SEGV $$").signal == SIGSEGV);
}

TEST_CASE("A program that cannot start is the grader's fault, not an exit status") {
    CHECK_THROWS_AS(runProcess({.arguments = {"/no/such/program"}}), std::system_error);
}

TEST_CASE("A child has no input, and none of our settings") {
    CHECK(shell("cat; env | grep -c ^WARPWISE_").out == "0\n");
}

TEST_CASE("A terminal for standard output passes bytes on unchanged") {
    const Command command{.arguments = {"sh", "-c", "test -t 1 && printf 'a\\nb'"}, .lineBuffered = true};
    CHECK(runProcess(command).out == "a\nb");
}

TEST_CASE("When time is up the child hears of it, and is killed if it carries on") {
    const Outcome outcome = shell("trap 'echo alarm' ALRM; while :; do sleep 0.1; done", {.seconds = 2});
    CHECK(outcome.exceeded == Exceeded::time);
    CHECK(outcome.out == "alarm\n");
    CHECK(outcome.signal == SIGKILL);
}

TEST_CASE("Output, memory, files and processes are limited") {
    const Outcome flood = shell("yes", {.outputBytes = 1000});
    CHECK(flood.exceeded == Exceeded::output);
    CHECK(flood.out.size() == 1000);

    const Limits small{.memoryBytes = 32 * mebibyte, .fileBytes = 1000, .processes = 8};
    CHECK(shell("(head -c 100000000 /dev/zero; sleep 100) | tail", small).exceeded == Exceeded::memory);
    CHECK(shell("for i in $(seq 10); do sleep 100 & done; wait", {.processes = 8}).exceeded == Exceeded::processes);
    const Folder folder;
    CHECK(shell("exec yes > " + (folder / "big").string(), small).exceeded == Exceeded::fileSize);
}

TEST_CASE("A detached grandchild neither holds up the run nor survives it") {
    const Outcome outcome = shell("(setsid sh -c 'echo $$; exec sleep 1000 >&2' &) | head -n 1");
    REQUIRE(outcome.succeeded());
    CHECK_FALSE(fs::exists("/proc/" + trim(outcome.out)));
}

TEST_CASE("A scratch folder goes with its owner") {
    fs::path file;
    {
        const Folder folder;
        file = folder.write("a/b", "text");
        CHECK(fs::exists(file));
    }
    CHECK_FALSE(fs::exists(file.parent_path().parent_path()));
}
