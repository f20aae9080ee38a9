#include "cli/keyboard.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <thread>

#include "base/interrupt.h"
#include "base/text.h"

namespace warpwise {
namespace {

// Globals, because the handler of Ctrl-Z needs them.
termios usualModes;
volatile std::sig_atomic_t modesAreChanged = 0;

/// A job in the background is stopped if it reads the terminal or changes its modes.
bool isInBackground() {
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void changeModes() {
    if (modesAreChanged != 0 || isInBackground() || tcgetattr(STDIN_FILENO, &usualModes) != 0) return;
    termios modes = usualModes;
    modes.c_lflag &= ~(ICANON | ECHO);
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    modesAreChanged = 1;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

void restoreModes() {
    if (modesAreChanged != 0 && !isInBackground()) tcsetattr(STDIN_FILENO, TCSANOW, &usualModes);
    modesAreChanged = 0;
}

void suspend(int /*signal*/) {
    const int interruptedErrno = errno;
    restoreModes();
    std::raise(SIGSTOP);
    errno = interruptedErrno;
}

bool waitForInput(std::chrono::milliseconds patience) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    const bool isReady = poll(&input, 1, static_cast<int>(patience.count())) > 0;
    throwIfInterrupted();
    return isReady;
}

std::optional<char> readByte() {
    char byte = 0;
    return read(STDIN_FILENO, &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

} // namespace

std::optional<std::string> ask(const std::string& prompt) {
    std::fputs(prompt.c_str(), stdout);
    std::fflush(stdout);
    std::string line;
    std::optional<char> byte;
    while (byte != '\n') {
        if (!waitForInput(std::chrono::milliseconds(200))) continue;
        byte = readByte();
        if (!byte) break;
        line += *byte;
    }
    const bool enterWasEchoed = byte && isatty(STDIN_FILENO) != 0;
    if (!enterWasEchoed) std::fputs("\n", stdout);
    return line.empty() ? std::nullopt : std::optional(trim(line));
}

SingleKeys::SingleKeys() : isTerminal_(isatty(STDIN_FILENO) != 0) {
    if (!isTerminal_) return;
    std::signal(SIGTSTP, suspend);
    changeModes();
}

SingleKeys::~SingleKeys() {
    if (!isTerminal_) return;
    restoreModes();
    std::signal(SIGTSTP, SIG_DFL);
}

std::optional<char> SingleKeys::next(std::chrono::milliseconds patience) {
    if (hasEnded_ || isInBackground()) {
        std::this_thread::sleep_for(patience);
        throwIfInterrupted();
        return std::nullopt;
    }
    if (isTerminal_) changeModes(); // Again, after Ctrl-Z and fg.
    if (!waitForInput(patience)) return std::nullopt;
    const std::optional<char> key = readByte();
    hasEnded_ = !key;
    return hasEnded_ && isTerminal_ ? endOfInput : key;
}

} // namespace warpwise
