#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cstdint>

#include "base/descriptor.h"
#include "base/sandbox/confinement.h"
#include "base/sandbox/jail/restrictions.h"
#include "base/system_calls.h"

namespace warpwise::jail {
namespace {

// The kernel's interface, spelt out because <linux/landlock.h> is often older than the running kernel.
struct Ruleset {
    std::uint64_t files;
    std::uint64_t network;
    std::uint64_t scopes;
};

struct [[gnu::packed]] PathRule {
    std::uint64_t allowed;
    std::int32_t descriptor;
};

constexpr int pathBeneath = 1;
constexpr std::uint64_t execute = 1 << 0, writeFile = 1 << 1, readFile = 1 << 2, readFolder = 1 << 3;
constexpr std::uint64_t truncate = 1 << 14;
constexpr std::uint64_t ofAFile = execute | writeFile | readFile | truncate;

/// Everything that this version can deny.
Ruleset rulesetFor(int version) {
    const int fileRights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
    constexpr std::uint64_t bindAndConnect = 3;
    constexpr std::uint64_t socketsAndSignals = 3;
    return {(std::uint64_t{1} << fileRights) - 1, version >= 4 ? bindAndConnect : 0,
            version >= 6 ? socketsAndSignals : 0};
}

void allow(const Descriptor& ruleset, const std::string& path, std::uint64_t rights) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    struct stat facts {};
    insist(fstat(place.get(), &facts) == 0, "Could not reach " + path);
    const PathRule rule{S_ISDIR(facts.st_mode) ? rights : rights & ofAFile, place.get()};
    insist(syscall(system_call::landlockAddRule, ruleset.get(), pathBeneath, &rule, 0) == 0,
           "Landlock refused " + path);
}

} // namespace

void restrictFiles(const std::vector<std::string>& readable, const std::vector<std::string>& writable) {
    const Ruleset handled = rulesetFor(landlockVersion());
    const Descriptor ruleset(
        static_cast<int>(syscall(system_call::landlockCreateRuleset, &handled, sizeof handled, 0)));
    insist(ruleset.isOpen(), "This kernel has no Landlock");
    for (const std::string& path : readable) allow(ruleset, path, execute | readFile | readFolder);
    for (const std::string& path : writable) allow(ruleset, path, handled.files);
    insist(syscall(system_call::landlockRestrictSelf, ruleset.get(), 0) == 0, "Landlock could not be enforced");
}

} // namespace warpwise::jail
