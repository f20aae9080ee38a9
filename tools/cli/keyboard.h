// Standard input, read so that Ctrl-C is noticed while we wait.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace warpwise {

/// Shows the prompt and reads a line. Nothing if the input has ended.
std::optional<std::string> ask(const std::string& prompt);

/// While it lives, a terminal hands over each key at once, without echo. Other input is read as it comes.
class SingleKeys {
public:
    static constexpr char endOfInput = '\x04'; ///< Ctrl-D, or a terminal that has gone.

    SingleKeys();
    SingleKeys(const SingleKeys&) = delete;
    SingleKeys& operator=(const SingleKeys&) = delete;
    ~SingleKeys();

    /// Waits that long at most. Once a file or a pipe has ended, it only waits.
    std::optional<char> next(std::chrono::milliseconds patience);

private:
    bool isTerminal_;
    bool hasEnded_ = false;
};

} // namespace warpwise
