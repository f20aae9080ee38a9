#pragma once

#include <chrono>
#include <cstddef>

namespace warpwise {

/// On a terminal, one line that redraws itself. Elsewhere, a plain line for each tenth of the work.
class ProgressBar {
public:
    explicit ProgressBar(std::size_t total);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// For one thread at a time.
    void advance();

private:
    void draw() const;

    std::size_t total_;
    std::size_t done_ = 0;
    bool isTerminal_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace warpwise
