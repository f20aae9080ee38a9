// Whether this machine has the disk space and the memory that grading counts on. A tool that runs short of either fails
// in words of every kind, or in none, and that must never pass for the student's mistake.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <thread>

namespace warpwise {

/// Each says what is short, and what to do about it.
std::optional<std::string> shortageOfDisk();
std::optional<std::string> shortageOfAddressSpace(std::size_t bytes);

/// Watches the temporary disk while it lives, since a tool that fails for lack of space then deletes its files.
class DiskWatch {
public:
    DiskWatch();

    /// Now, or at any time since the watch began.
    std::optional<std::string> shortage() const;

private:
    std::atomic<bool> ranLow_ = false;
    std::jthread watcher_;
};

} // namespace warpwise
