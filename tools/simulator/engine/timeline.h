// The host's calls and the launches' traces, gathered for `make see`.
#pragma once

#include "report/records.h"
#include "simulator/checkers/trace/trace.h"

namespace warpwise::engine {

class Clock;

class Timeline {
public:
    struct Call {
        std::string name;
        std::string_view kind = "other";
        machine::LocationId place = machine::noLocation;
        std::optional<uint32_t> stream;
        const machine::Region* to = nullptr;
        const machine::Region* from = nullptr;
        std::optional<uint64_t> bytes;
        std::optional<uint64_t> launch;
        std::optional<size_t> awaitedBy;
        std::string error;
        uint64_t placeInQueue = 0; // from 1, for queued work
    };

    explicit Timeline(bool isOn) : isOn_(isOn) {}
    bool isOn() const { return isOn_; }

    // False if this call is not recorded, and then it needs no end.
    bool beginCall(std::string_view name, const machine::LazyLocation& place);
    void endCall(const char* error, const Clock& knownToHost);

    // These describe the call that is under way.
    void note(std::string_view kind, const machine::Region* to, const machine::Region* from, uint64_t bytes);
    void noteLaunch(const std::string& kernel);
    void noteWait(std::optional<uint32_t> stream);
    void noteQueued(uint32_t stream, uint64_t placeInQueue);

    // Ordinary launches are kept until a budget is spent, and then only the first with a mistake.
    bool wantsLaunch() const { return isOn_ && (hasRoom() || !hasKeptMistake_); }
    void launchRan(uint64_t id, uint32_t stream, uint64_t placeInQueue, std::optional<checkers::trace::Launch> trace);

    records::Trace record(const machine::SourceMap& sources) const;

private:
    bool hasRoom() const;

    bool isOn_;
    bool isInCall_ = false;
    std::vector<Call> calls_;
    std::vector<checkers::trace::Launch> launches_;
    uint64_t weight_ = 0;
    bool hasKeptMistake_ = false;
    uint64_t omittedCalls_ = 0;
    uint64_t omittedLaunches_ = 0;
};

} // namespace warpwise::engine
