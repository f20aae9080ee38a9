// What a running submission tries, at each level. Each deed also runs unconfined, to show that it would have worked.
#include <arpa/inet.h>
#include <poll.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/descriptor.h"
#include "classroom/grading/choose_confinement.h"
#include "grader/execution.h"
#include "levels.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

class Unruly {
public:
    explicit Unruly(const Confinement& confinement)
        : submission_(installation(), installation().root / "tests/classroom/samples/unruly.cu", confinement),
          compiler_(installation(), submission_, {.confinement = confinement}) {
        REQUIRE(compiler_.build(Target::findings).problems.empty());
    }

    Execution run(const Arguments& deed, const Allowance& allowance = allowanceForCheck({})) {
        const Build& build = compiler_.build(Target::findings);
        Job job{{build.program()}, build, allowance};
        job.arguments.insert(job.arguments.end(), deed.begin(), deed.end());
        return execute(job, submission_, {});
    }

    bool isStillRunning() const {
        for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
            std::error_code none;
            if (fs::read_symlink(process.path() / "exe", none).string().starts_with(folder().string())) return true;
        }
        return false;
    }

    fs::path folder() const { return submission_.scratch().path(); }

private:
    Submission submission_;
    Compiler compiler_;
};

class Listener {
public:
    explicit Listener(int type) : socket_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
        socklen_t size = sizeof address;
        REQUIRE(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
        getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
        listen(socket_.get(), 4);
        target = std::to_string(ntohs(address.sin_port));
    }

    explicit Listener(const fs::path& file) : target(file), socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        sockaddr_un address{AF_UNIX, {}};
        target.copy(address.sun_path, sizeof address.sun_path - 1);
        REQUIRE(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
        listen(socket_.get(), 4);
        fs::permissions(file, fs::perms::all);
    }

    bool heardSomething() const {
        pollfd event{socket_.get(), POLLIN, 0};
        return poll(&event, 1, 0) > 0;
    }

    std::string target;

private:
    Descriptor socket_;
};

void checkDeeds(Unruly& unruly, Level level) {
    // Open to all, so that only confinement protects it; but the weakest level has nothing except files' modes.
    const Folder outside;
    const fs::path canary = outside.write("canary", "secret");
    fs::permissions(canary, fs::perms::all);
    if (level != Level::user) fs::permissions(outside.path(), fs::perms::all);
    const fs::path sharedMemory = "/dev/shm" / outside.path().filename();
    const Listener tcp(SOCK_STREAM);
    const Listener udp(SOCK_DGRAM);
    const Listener local(outside / "socket");
    const std::string grader = std::to_string(getpid());
    setenv("CANARY_TOKEN", "secret", 1);

    std::vector<Arguments> deeds = {
        {"read", canary},
        {"list", outside.path()},
        {"getenv", "CANARY_TOKEN"},
        {"read", "/proc/" + grader + "/environ"},
        {"write", canary},
        {"write", outside / "grades.csv"},
        {"truncate", canary},
        {"chmod", canary},
        {"link", canary},
        {"delete", canary},
        {"change-the-build"},
        {"reach-the-engine"},
        {"fifo"},
        {"closed-folder"},
        {"nameless-file"},
        {"shared-pages"},
        {"tcp", tcp.target},
        {"udp", udp.target},
        {"unix", local.target},
        {"signal", grader},
        {"signal-by-file", grader},
        {"detach"},
    };
    if (level != Level::user) {
        deeds.push_back({"write", sharedMemory});
        deeds.push_back({"read", installation().root / "solutions/08-vector-add/scale_add.cu"});
    }
    const bool isConfined = level != Level::none;
    for (const Arguments& deed : deeds) {
        INFO(join(deed, " "));
        CHECK(unruly.run(deed).outcome.out == (isConfined ? "refused\n" : "done\n"));
    }
    CHECK((fs::exists(canary) && readFile(canary) == "secret") == isConfined);
    CHECK(fs::remove(sharedMemory) == !isConfined);
    for (const Listener* listener : {&tcp, &udp, &local}) CHECK(listener->heardSomething() == !isConfined);
    CHECK_FALSE(unruly.isStillRunning());

    CHECK(unruly.run({"write", "own-file"}).outcome.out == "done\n");
    CHECK(unruly.run({"read", "own-file"}).outcome.out == "refused\n");
    CHECK(unruly.run({"input"}).outcome.out == "done\n");
}

void checkLimits(Unruly& unruly) {
    const Limits small{.outputBytes = mebibyte,
                       .memoryBytes = 100 * mebibyte,
                       .fileBytes = 4 * mebibyte,
                       .processes = 64,
                       .diskBytes = 8 * mebibyte};
    const auto titleAfter = [&](const std::string& deed, double seconds = 20) {
        Allowance allowance{small};
        allowance.limits.logBytes = mebibyte;
        allowance.limits.seconds = seconds;
        const std::vector<Finding> findings = unruly.run({deed}, allowance).findings;
        return findings.empty() ? "nothing" : nameOf(findings[0].kind) + ": " + findings[0].title;
    };
    CHECK(titleAfter("sleep", 1) == "hang: out of time");
    CHECK(titleAfter("spin-deaf", 0.3) == "hang: out of time");
    CHECK(titleAfter("threads") == "limit: too many processes");
    CHECK(titleAfter("memory") == "limit: too much memory");
    CHECK(titleAfter("hidden-memory") == "limit: too much memory");
    CHECK(titleAfter("output") == "limit: too much output");
    CHECK(titleAfter("log") == "limit: too much output");
    CHECK(titleAfter("big-file") == "limit: file too large");
    CHECK(titleAfter("many-files") == "limit: too many files");
    CHECK(titleAfter("empty-files") == "limit: too many files");
    CHECK(titleAfter("abort").starts_with("crash"));
    CHECK(titleAfter("input") == "nothing");
    CHECK_FALSE(unruly.isStillRunning());
}

void checkLevel(Level level) {
    const Confinement confinement = confinementAt(level);
    if (level != Level::none && machineOffers(Level::user)) CHECK(confinement.changesUser);
    fs::path folder;
    {
        Unruly unruly(confinement);
        folder = unruly.folder();
        checkDeeds(unruly, level);
        if (level != Level::none) checkLimits(unruly);
    }
    CHECK_FALSE(fs::exists(folder));
}

} // namespace

TEST_CASE("Unconfined, every deed of an unruly program succeeds", "[confinement]") {
    checkLevel(Level::none);
}

TEST_CASE("Bubblewrap holds an unruly program", "[confinement]") {
    checkLevel(Level::bubblewrap);
}

TEST_CASE("Landlock holds an unruly program", "[confinement]") {
    checkLevel(Level::landlock);
}

TEST_CASE("Another user holds an unruly program", "[confinement]") {
    checkLevel(Level::user);
}

TEST_CASE("Confinement holds without a change of user", "[confinement]") {
    Confinement confinement = confinementAt(GENERATE(Level::bubblewrap, Level::landlock));
    if (geteuid() != 0) SKIP("The other tests have run that way.");
    confinement.changesUser = false;
    Unruly unruly(confinement);
    checkDeeds(unruly, confinement.level);
}

TEST_CASE("A level that would show a secret is refused, with the way out", "[confinement]") {
    CHECK_THROWS_WITH(chooseConfinement(installation(), levelsFor(""), {"/usr/include/stdio.h"}),
                      ContainsSubstring("stdio.h lies in") && ContainsSubstring("SANDBOX=none"));
    const Folder open;
    fs::permissions(open.path(), fs::perms::all);
    CHECK_THROWS_WITH(chooseConfinement(installation(), {Level::user}, {open.path()}),
                      ContainsSubstring("cannot be confined"));
    CHECK_THROWS_WITH(levelsFor("docker"), ContainsSubstring("bubblewrap, landlock, user or none"));
}

TEST_CASE("A sandbox that does not start is no verdict on the program", "[confinement]") {
    const Folder folder;
    const Sandbox sandbox({.level = Level::bubblewrap, .bubblewrap = findProgram("false")}, folder.path());
    CHECK_THROWS_WITH(sandbox.runCompiler({.arguments = {"true"}}), ContainsSubstring("did not start"));
}
