// The C++ that cudafe++ writes for the host. It opens with a megabyte of system headers that no edit touches, and
// reading those takes two thirds of the host compiler's time, so they are precompiled.
#pragma once

#include <functional>

#include "grader/toolbox.h"

namespace warpwise {

class HostSource {
public:
    /// Runs the host's compiler with nvcc's flags, and then these words.
    using Compile = std::function<Outcome(const std::string&)>;

    HostSource(const Toolbox& tools, fs::path file);

    /// Whether the assembler could be told to read a file, which no key would know of.
    bool mayEmbedFiles() const;

    /// False if the headers are not worth precompiling, or if the compiler had anything to say: its words about the
    /// whole file are the ones to show.
    bool compileQuickly(const std::string& flags, const Compile& compile, const std::string& object) const;

private:
    bool providePrecompiled(const fs::path& header, const std::string& flags, const Compile& compile) const;

    const Toolbox& tools_;
    fs::path file_;
    std::string headers_;
    std::string ownCode_;
};

} // namespace warpwise
