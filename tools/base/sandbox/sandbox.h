// One submission's folder, and the two ways in which a process runs there.
// Without confinement both are runProcess, with the folder lent.
#pragma once

#include "base/process.h"
#include "base/sandbox/confinement.h"
#include "base/sandbox/jail/protocol.h"

namespace warpwise {

class Sandbox {
public:
    using Paths = std::vector<std::filesystem::path>;

    Sandbox(Confinement confinement, std::filesystem::path folder);

    bool confines() const { return confinement_.level != Level::none; }

    /// May start other programs, and write anywhere in the folder.
    Outcome runCompiler(Command command) const;

    /// May write only plain files in the command's own folder, and into `outputs`, which must exist. It cannot
    /// replace these, so the caller may read them afterwards.
    /// With a `monitor`, that is started instead, and is given the command to start the program with. It has the same
    /// rights to files, and the program has none to it.
    Outcome runProgram(Command command, const Paths& outputs, const std::filesystem::path& monitor = {}) const;

private:
    struct Rights {
        jail::Role role;
        Paths readable;
        Paths writable;
    };

    Outcome runFreely(Command command) const;
    Outcome run(Command command, const Rights& rights) const;
    std::vector<std::string> bubblewrapFor(const Rights& rights) const;
    std::vector<std::string> jailFor(const Command& command, const Rights& rights) const;
    void handOver(const Rights& rights) const;
    unsigned userFor(const Rights& rights) const { return group_ + (rights.role == jail::Role::compiler ? 0 : 1); }

    Confinement confinement_;
    std::filesystem::path folder_;
    unsigned group_;
};

} // namespace warpwise
