// A student's file, copied to a scratch folder. nvcc hands paths to a shell, so it sees only this copy, in UTF-8,
// and links to the folders that it needs or copies of them. The original is read once, and never written.
#pragma once

#include <optional>
#include <string>

#include "base/sandbox/sandbox.h"
#include "base/scratch.h"
#include "grader/installation.h"
#include "grader/report.h"

namespace warpwise {

class Submission {
public:
    Submission(const Installation& installation, const fs::path& file, const Confinement& confinement = {});

    /// Why the file is not worth compiling: it is missing, empty, binary or huge.
    const std::optional<Finding>& problem() const { return problem_; }

    const std::string& text() const { return text_; }
    const Scratch& scratch() const { return scratch_; }
    const Sandbox& sandbox() const { return sandbox_; }
    fs::path copy() const { return copy_; }

    /// Whether its files have the means to make a line seem to come from another file, such as one of CUB's.
    bool canRenameItsLines() const { return canRenameItsLines_; }

    /// The flags with which the copy compiles as the original would.
    std::vector<std::string> includeFlags() const;

    /// A place that a tool named, in the student's terms. Nothing if it lies outside their files.
    std::optional<Location> locate(const std::string& named, int line) const;
    std::vector<Location> locate(const std::vector<Location>& places) const;

    /// Of a file that locate() accepts.
    std::vector<std::string> linesOfFile(const std::string& path) const;

    /// A tool's message, with the student's names for files.
    std::string inOwnTerms(std::string text) const;

    /// Between the scratch folder's own path and folderAlias.
    std::string withAlias(const std::string& text) const;
    std::string withoutAlias(const std::string& text) const;

private:
    std::optional<Finding> load(const fs::path& file, const std::string& shown);

    Scratch scratch_;
    Sandbox sandbox_;
    std::string name_;
    fs::path copy_;
    std::string text_;
    std::vector<std::string> lines_;
    bool canRenameItsLines_ = false;
    std::optional<Finding> problem_;
};

} // namespace warpwise
