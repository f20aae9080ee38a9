#include "grader/judge_cache.h"

#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "grader/build_cache.h"
#include "grader/settings.h"
#include "grader/toolbox.h"

namespace warpwise {
namespace {

/// Of everything that the judge is made from. Times of files play no part, so a stale judge cannot be picked.
Key keyOfJudge(const fs::path& trials, const fs::path& library, const Installation& installation) {
    std::set<fs::path> files = {trials, library};
    for (const fs::path& folder : {trials.parent_path(), installation.root / "tools/grader/trial"}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            if (entry.path().extension() == ".h") files.insert(entry.path());
        }
    }
    Key key;
    key.add(installation.cxx)
        .add(join(installation.trialCompileFlags, " "))
        .add(join(installation.trialLinkFlags, " "));
    for (const fs::path& file : files) key.addContentOf(file);
    return key;
}

/// Several checks may store the same judge at once, and a build folder may be read-only.
void tryToStore(const fs::path& judge, const fs::path& cached) {
    const fs::path partial = cached.string() + "." + judge.parent_path().filename().string();
    std::error_code failed;
    fs::create_directories(cached.parent_path(), failed);
    if (fs::copy_file(judge, partial, failed)) fs::rename(partial, cached, failed);
    fs::remove(partial, failed);
}

} // namespace

Judge judgeFor(const fs::path& trials, const Installation& installation) {
    const fs::path library = installation.build / "lib/libwarpwise_trial.a";
    const fs::path cached =
        installation.build / "judges" / fmt::format("{:016x}", keyOfJudge(trials, library, installation).value());
    if (fs::exists(cached)) return {cached};

    const auto folder = std::make_shared<Scratch>();
    const fs::path judge = *folder / "judge";
    Arguments command = {installation.cxx};
    command.insert(command.end(), installation.trialCompileFlags.begin(), installation.trialCompileFlags.end());
    command.insert(command.end(), {"-s", "-o", judge, trials, library});
    command.insert(command.end(), installation.trialLinkFlags.begin(), installation.trialLinkFlags.end());
    const Outcome outcome = runProcess(toolCommand(command, *folder, limitsForCompilers({})));
    if (!outcome.succeeded()) {
        throw std::runtime_error(installation.shown(trials) + " does not compile:\n" + outcome.err.substr(0, 4000));
    }
    tryToStore(judge, cached);
    return {judge, folder};
}

} // namespace warpwise
