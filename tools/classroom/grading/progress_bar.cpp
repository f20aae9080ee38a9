#include "classroom/grading/progress_bar.h"

#include <unistd.h>

#include <iostream>

#include <fmt/format.h>

namespace warpwise {

ProgressBar::ProgressBar(std::size_t total) : total_(total), isTerminal_(isatty(STDOUT_FILENO) != 0) {
    if (isTerminal_ && total_ > 0) draw();
}

ProgressBar::~ProgressBar() {
    if (isTerminal_ && total_ > 0) std::cout << '\n' << std::flush;
}

void ProgressBar::advance() {
    ++done_;
    if (isTerminal_) {
        draw();
    } else if (10 * done_ / total_ != 10 * (done_ - 1) / total_) {
        std::cout << fmt::format("  {} of {}\n", done_, total_) << std::flush;
    }
}

void ProgressBar::draw() const {
    constexpr std::size_t width = 30;
    std::string left;
    if (done_ > 0 && done_ < total_) {
        const auto spent = std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start_);
        const std::size_t seconds = spent.count() * (total_ - done_) / done_;
        left = seconds < 100 ? fmt::format("about {} s left", seconds)
                             : fmt::format("about {} min left", (seconds + 30) / 60);
    }
    std::cout << fmt::format("\r  [{:<{}}] {} of {}  {:<20}", std::string(width * done_ / total_, '#'), width, done_,
                             total_, left)
              << std::flush;
}

} // namespace warpwise
