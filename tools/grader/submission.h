// A student's file, or the files of one program, copied to a scratch folder. nvcc hands paths to a shell, so it sees
// only this copy, in UTF-8, and links to the folders that it needs or copies of them. The original is read once, and
// never written.
#pragma once

#include <optional>
#include <string>

#include "base/sandbox/sandbox.h"
#include "base/scratch.h"
#include "grader/installation.h"
#include "grader/report.h"

namespace warpwise {

/// A program whose files keep their places in one folder. Its paths are plain enough for a shell.
struct SourceTree {
    std::map<std::string, std::string> files;
    std::vector<std::string> sources;
    std::vector<std::string> includeFolders;
    std::vector<fs::path> objects; ///< Compiled already.
    std::string untrusted;         ///< The text of the files that are the student's.
};

class Submission {
public:
    Submission(const Installation& installation, const fs::path& file, const Confinement& confinement = {})
        : Submission(installation, std::vector{file}, confinement) {}
    Submission(const Installation& installation, const std::vector<fs::path>& files, const Confinement& confinement);
    Submission(const Installation& installation, const SourceTree& tree, const Confinement& confinement);

    /// Why the file is not worth compiling: it is missing, empty, binary or huge.
    const std::optional<Finding>& problem() const { return problem_; }

    /// Of all its files.
    const std::string& text() const { return text_; }
    const Scratch& scratch() const { return scratch_; }
    const Sandbox& sandbox() const { return sandbox_; }
    std::size_t fileCount() const { return sources_.size(); }
    fs::path copy(std::size_t file = 0) const { return sources_.at(file).copy; }

    const std::vector<std::string>& objects() const { return objects_; }

    /// Whether its files have the means to make a line seem to come from another file, such as one of CUB's.
    bool canRenameItsLines() const { return canRenameItsLines_; }

    /// The flags with which the copy compiles as the original would.
    std::vector<std::string> includeFlags(std::size_t file = 0) const;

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
    struct Source {
        std::string name; ///< From the first one's folder.
        fs::path copy;
        std::string beside; ///< What stands for its folder, with a slash at the end.
        std::vector<std::string> lines{};
        bool isInTree = false; ///< Then `beside` is the tree's top.
    };

    std::optional<Finding> load(const fs::path& file, const std::string& shown);
    void place(const fs::path& file, const std::string& text, const fs::path& commonHome);
    void provideCommon(const Installation& installation);
    const Source* sourceAt(const std::string& path) const;

    Scratch scratch_;
    Sandbox sandbox_;
    std::vector<Source> sources_;
    std::vector<std::string> includeFolders_;
    std::vector<std::string> objects_;
    std::string text_;
    bool canRenameItsLines_ = false;
    std::optional<Finding> problem_;
};

} // namespace warpwise
