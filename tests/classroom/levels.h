#pragma once

#include <unistd.h>

#include <catch2/catch_test_macros.hpp>

#include "classroom/grading/choose_confinement.h"
#include "support/workbench.h"

namespace warpwise::testing {

/// Whether the machine itself offers the level, judged without the code under test.
inline bool machineOffers(Level level) {
    const auto succeeds = [](const std::vector<std::string>& arguments) {
        return fs::exists(arguments[0]) && runProcess({.arguments = arguments}).succeeded();
    };
    switch (level) {
        case Level::none: return true;
        case Level::user:
            return succeeds({findProgram("setpriv"), "--reuid=60600", "--regid=60600", "--clear-groups", "test", "-x",
                             installation().build / "bin/warpwise-jail"});
        case Level::landlock: return landlockVersion() > 0;
        default:
            return succeeds({findBubblewrap(installation().root), "--unshare-all", "--ro-bind", "/", "/", "--proc",
                             "/proc", "true"});
    }
}

/// Skips the test where the machine does not offer the level.
inline Confinement confinementAt(Level level) {
    if (!machineOffers(level)) SKIP("This machine cannot confine at the level " << nameOf(level) << ".");
    return chooseConfinement(installation(), {level}, {});
}

} // namespace warpwise::testing
