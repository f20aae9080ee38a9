// What tests of the grader and the course work with: this checkout, temporary files, and the built program.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/process.h"
#include "base/scratch.h"
#include "grader/installation.h"
#include "grader/report.h"

namespace warpwise::testing {

/// The checkout and the build under test.
const Installation& installation();

/// A temporary folder.
class Folder : public Scratch {
public:
    /// Makes the folders on the way, and returns the file's path.
    fs::path write(const fs::path& name, std::string_view text) const;
    /// The same for shell commands, as a program that can be run.
    fs::path writeScript(const fs::path& name, const std::string& commands) const;
};

/// Make's variables by name, such as FILE.
using Variables = std::map<std::string, std::string>;

/// The command that a make target runs, on the simulator unless the variables say otherwise.
Command warpwiseCommand(const std::vector<std::string>& arguments, const Variables& variables = {});

/// The text with one part replaced. Throws if the part is not there, so that no test quietly tests the original.
std::string edited(const std::string& text, std::string_view from, std::string_view to);

/// The kind of the first finding, if that is an error; otherwise nothing.
std::string firstError(const Report& report);

/// The whole report, for a failing test to show.
std::string describe(const Report& report);

} // namespace warpwise::testing
