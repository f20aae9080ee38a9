// An observer that reports findings.
#pragma once

#include "simulator/checkers/finding.h"
#include "simulator/checkers/vector_clock.h"

namespace warpwise::checkers {

class Checker : public machine::Observer {
public:
    void attach(const machine::Launch& launch, LaunchFindings& findings) {
        launch_ = &launch;
        findings_ = &findings;
    }

protected:
    const machine::Launch& launch() const { return *launch_; }
    const machine::LaunchRequest& request() const { return launch_->request; }
    const machine::SourceMap& sources() const { return launch_->device.sources; }
    LaunchFindings& findings() const { return *findings_; }

private:
    const machine::Launch* launch_ = nullptr;
    LaunchFindings* findings_ = nullptr;
};

std::unique_ptr<Checker> makeBoundsChecker();
std::unique_ptr<Checker> makeInitialisationChecker();
std::unique_ptr<Checker> makeLayoutChecker();
std::unique_ptr<Checker> makeRaceChecker(Time& clock);
std::unique_ptr<Checker> makeSynchronisationChecker();

// The checkers of one launch, and what they find.
class Checkers {
public:
    // `clock` is the device's for races: regions keep their stamps from one launch to the next.
    Checkers(machine::Launch& launch, Time& clock) : findings(launch) {
        checkers_.push_back(makeBoundsChecker());
        checkers_.push_back(makeInitialisationChecker());
        checkers_.push_back(makeLayoutChecker());
        checkers_.push_back(makeRaceChecker(clock));
        checkers_.push_back(makeSynchronisationChecker());
        for (const auto& checker : checkers_) {
            checker->attach(launch, findings);
            launch.observers.push_back(checker.get());
        }
    }

    LaunchFindings findings;

private:
    std::vector<std::unique_ptr<Checker>> checkers_;
};

} // namespace warpwise::checkers
