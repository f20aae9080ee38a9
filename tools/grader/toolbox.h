// Runs the toolchain's programs on one submission, and remembers what they made. Nothing is remembered or recalled for
// a confined submission, since students must share nothing.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "grader/build_cache.h"
#include "grader/submission.h"

namespace warpwise {

using Arguments = std::vector<std::string>;
using Paths = std::vector<fs::path>;

Arguments operator+(Arguments first, const Arguments& second);

/// A compiler or another of the toolchain's programs, with its messages in English.
Command toolCommand(const Arguments& arguments, const Scratch& scratch, const Limits& limits);

class Toolbox {
public:
    Toolbox(const Installation& installation, const Submission& submission, const Limits& limits);

    Command command(const Arguments& arguments) const;

    /// In the submission's confinement.
    Outcome run(const Command& command) const;
    Outcome run(const Arguments& arguments) const { return run(command(arguments)); }

    /// For a tool that reads only the files among its arguments, `alsoReads`, and the host's toolchain.
    Outcome runOrRecall(const Arguments& arguments, const Paths& outputs, const Paths& alsoReads = {}) const;

    bool caches() const { return toolchain_.valid(); }

    /// Where every key starts: the host's compiler, assembler, linkers and libraries. Only if it caches().
    Key toolchain() const { return toolchain_.get(); }

    /// Puts back the files that were remembered, and returns what their maker said.
    std::optional<Outcome> recall(const Key& key) const;
    void remember(const Key& key, const Outcome& success, const Paths& outputs) const;

    const Installation& installation() const { return installation_; }
    const Submission& submission() const { return submission_; }

private:
    Key surveyToolchain() const;

    const Installation& installation_;
    const Submission& submission_;
    Limits limits_;
    BuildCache cache_;
    std::shared_future<Key> toolchain_; // Last, so that its thread ends before the rest goes.
};

} // namespace warpwise
