// `make watch`, with a terminal and without one.
#include <fcntl.h>
#include <termios.h>

#include <csignal>
#include <cstdlib>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/descriptor.h"
#include "loop/small_course.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

struct PseudoTerminal {
    PseudoTerminal() {
        REQUIRE(unlockpt(keyboard.get()) == 0);
        device = Descriptor(open(ptsname(keyboard.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
        REQUIRE(device.isOpen());
    }

    void press(char key) const { CHECK(write(keyboard.get(), &key, 1) == 1); }

    tcflag_t modes() const {
        termios settings{};
        CHECK(tcgetattr(device.get(), &settings) == 0);
        return settings.c_lflag;
    }

    Descriptor keyboard{posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    Descriptor device;
};

struct Cue {
    std::string text;
    std::function<void()> action;
};

/// Runs the command, and takes each action in turn once its text has appeared.
Outcome converse(Command command, const std::vector<Cue>& script) {
    std::string unread;
    std::size_t done = 0;
    command.limits.seconds = 240;
    command.onOutput = [&](Stream, std::string_view text) {
        unread += text;
        for (; done < script.size() && contains(unread, script[done].text); ++done) {
            unread.erase(0, unread.find(script[done].text) + script[done].text.size());
            script[done].action();
        }
    };
    Outcome outcome = runProcess(command);
    INFO(outcome.out << outcome.err);
    CHECK(done == script.size());
    return outcome;
}

} // namespace

TEST_CASE("Watch grades each save, and takes single keys") {
    const SmallCourse course;
    const PseudoTerminal terminal;
    const tcflag_t usualModes = terminal.modes();
    Command command = course.command({"watch"});
    command.input = terminal.device.get();
    command.lineBuffered = true;

    const Outcome outcome = converse(
        command,
        {
            {"Allocate, and free.", [&] { writeFile(course.answer, SmallCourse::leaking); }},
            {"answer.cu:3", [] {}},
            {"make see-01", [&] { terminal.press('h'); }},
            {"About your last check", [&] { fs::rename(course.write("saved", SmallCourse::right), course.answer); }},
            {"Each allocation is freed once.", [] {}},
            {"1 of 2 passed", [&] { terminal.press('n'); }},
            {"exercises/02-second/answer.cu", [&] { terminal.press('l'); }},
            {"> 02 second", [&] { terminal.press('q'); }},
        });
    CHECK(outcome.succeeded());
    CHECK(terminal.modes() == usualModes);
    CHECK(course.standing() == "passed");
}

TEST_CASE("Watch gives the terminal back when a signal ends it") {
    const int signal = GENERATE(SIGINT, SIGTERM);
    const SmallCourse course;
    const PseudoTerminal terminal;
    const tcflag_t usualModes = terminal.modes();
    Command command = course.command({"watch"});
    command.input = terminal.device.get();
    command.arguments.insert(command.arguments.begin(), {"sh", "-c", R"(echo $$ > id; exec "$0" "$@")"});

    const auto interrupt = [&] {
        CHECK(terminal.modes() != usualModes);
        kill(std::stoi(readFile(course / "id")), signal);
    };
    CHECK(converse(command, {{"quit", interrupt}}).signal == signal);
    CHECK(terminal.modes() == usualModes);
}

TEST_CASE("Without a terminal, watch prints plain text and reads keys from its input") {
    const SmallCourse course;
    CHECK_THAT(course.replyTo({"watch"}, "h\nq\n"), ContainsSubstring("Who frees it?") && !ContainsSubstring("\x1b"));
}
