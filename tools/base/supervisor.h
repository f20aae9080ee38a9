// A program runs under a small process of ours, which adopts its orphans. Whatever the program starts is therefore a
// descendant of that supervisor, and can be found, measured and killed even after it has detached itself.
#pragma once

#include <sys/types.h>

#include <vector>

#include "base/descriptor.h"
#include "base/process.h"

namespace warpwise {

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

Pipe openPipe();
Pipe openSocketPair();

struct Census {
    std::vector<pid_t> processes; ///< Each after its parent.
    std::size_t threads = 0;
    std::size_t residentBytes = 0;
    double secondsWaited = 0; ///< For a core, by the process that has waited longest.
    double secondsWaitedInAll = 0;
};

class Supervisor {
public:
    Supervisor(const Command& command, int out, int err, int log);
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor();

    /// A descriptor that becomes readable when the program has ended.
    int endEvent() const { return news_.get(); }

    /// Kills what is left, and returns the program's wait status. Throws if the program never started.
    int finish();

    void alarm() const;
    void killAll() const;
    Census census() const;

private:
    void reap();

    std::string program_;
    Descriptor news_;
    pid_t id_ = 0;
};

} // namespace warpwise
