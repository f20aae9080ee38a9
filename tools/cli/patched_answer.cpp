#include "cli/patched_answer.h"

#include <stdexcept>

#include "base/process.h"
#include "base/safe_files.h"

namespace warpwise {

fs::path sourceFileOf(const Installation& installation, const fs::path& file) {
    if (file.extension() != ".patch" || !fs::is_regular_file(file)) return file;
    const fs::path patch = fs::canonical(file);
    const fs::path solutionFolder = patch.parent_path().parent_path();
    const Outcome patched = runProcess({.arguments = {"patch", "--force", "--no-backup-if-mismatch", "--reject-file=-",
                                                      "--output=-", "--input", patch},
                                        .folder = solutionFolder});
    if (!patched.succeeded() || patched.out.empty()) {
        throw std::runtime_error(installation.shown(file) + " does not apply to the solution in " +
                                 installation.shown(solutionFolder) + ". docs/authoring.md shows how to renew it.\n" +
                                 trim(patched.err));
    }
    fs::path source = installation.build / (patch.parent_path().filename() == "wrong" ? "wrong" : "patched") /
                      solutionFolder.filename() / patch.filename();
    replaceFile(source.replace_extension(".cu"), patched.out);
    return source;
}

} // namespace warpwise
