// An observer that reports findings.
#pragma once

#include "simulator/checkers/finding.h"
#include "simulator/checkers/ordering.h"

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
std::unique_ptr<Checker> makeMisuseChecker();
// It also keeps the Ordering up to date, for the two that follow.
std::unique_ptr<Checker> makeRaceChecker(Ordering& ordering);
std::unique_ptr<Checker> makeClusterChecker(Ordering& ordering);
std::unique_ptr<Checker> makeTransferChecker(Ordering& ordering);
std::unique_ptr<Checker> makeSynchronisationChecker();

// The checkers of one launch, and what they find.
class Checkers {
public:
    // `clock` is the device's for races: regions keep their stamps from one launch to the next.
    Checkers(machine::Launch& launch, Time& clock) : findings(launch), ordering_(clock) {
        checkers_.push_back(makeBoundsChecker());
        checkers_.push_back(makeInitialisationChecker());
        checkers_.push_back(makeLayoutChecker());
        checkers_.push_back(makeMisuseChecker());
        checkers_.push_back(makeRaceChecker(ordering_));
        if (launch.request.clusterSize().count() > 1) checkers_.push_back(makeClusterChecker(ordering_));
        if (launch.image.features().isAsynchronous) checkers_.push_back(makeTransferChecker(ordering_));
        checkers_.push_back(makeSynchronisationChecker());
        for (const auto& checker : checkers_) {
            checker->attach(launch, findings);
            launch.observers.push_back(checker.get());
        }
    }

    LaunchFindings findings;

private:
    Ordering ordering_;
    std::vector<std::unique_ptr<Checker>> checkers_;
};

} // namespace warpwise::checkers
