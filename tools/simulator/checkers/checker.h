// An observer that reports findings.
#pragma once

#include "simulator/checkers/finding.h"

namespace warpwise::checkers {

class Checker : public machine::Observer {
public:
    // Call before each launch that it observes.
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
std::unique_ptr<Checker> makeRaceChecker();
std::unique_ptr<Checker> makeSynchronisationChecker();

inline std::vector<std::unique_ptr<Checker>> makeAllCheckers() {
    std::vector<std::unique_ptr<Checker>> all;
    for (const auto make :
         {makeBoundsChecker, makeInitialisationChecker, makeRaceChecker, makeSynchronisationChecker}) {
        all.push_back(make());
    }
    return all;
}

} // namespace warpwise::checkers
