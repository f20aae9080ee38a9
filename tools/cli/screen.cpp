#include "cli/screen.h"

#include <unistd.h>

#include <cstdio>

#include "grader/terminal.h"

namespace warpwise {

Console Screen::console() {
    Console console{.input = STDIN_FILENO,
                    .isTerminal = isatty(STDOUT_FILENO) != 0,
                    .show = [this](Stream stream, std::string_view text) { write(stream, text); },
                    .progress = {}};
    if (isatty(STDERR_FILENO) != 0) console.progress = [this](const std::string& text) { showProgress(text); };
    return console;
}

void Screen::write(Stream stream, std::string_view text) {
    if (text.empty()) return;
    clearProgress();
    std::FILE* file = stream == Stream::out ? stdout : stderr;
    std::fwrite(text.data(), 1, text.size(), file);
    std::fflush(file);
    atStartOfLine_ = text.ends_with('\n');
}

void Screen::showProgress(const std::string& text) {
    constexpr std::size_t narrowestTerminal = 79;
    if (!atStartOfLine_) return; // The program may be waiting at a prompt.
    std::fprintf(stderr, "\r\x1b[K%s", printable(text.substr(0, narrowestTerminal)).c_str());
    showsProgress_ = true;
}

void Screen::clearProgress() {
    if (showsProgress_) std::fputs("\r\x1b[K", stderr);
    showsProgress_ = false;
}

} // namespace warpwise
