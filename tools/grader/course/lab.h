// A lab: an exercise that is a whole program, built from the student's files and the instructor's, and judged by what
// it prints and writes in each of its cases. docs/labs.md describes the keys and the folders.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace warpwise {

class Table;

/// How near a result must come to the expected one.
struct Closeness {
    double tolerance = 1e-4; ///< Times one more than the expected value's size. Not for whole numbers.
    double slack = 0;        ///< Added to that, for the numbers in a file.
    std::string elements{};  ///< What a binary file holds, such as "float32". Without it, bytes must be equal.
};

/// Its paths start from the exercise's folder.
struct Lab {
    fs::path folder;
    std::vector<std::string> moreFiles; ///< The student's, besides the exercise's own.
    std::vector<std::string> given;     ///< The instructor's, with each folder spelt out as its files.
    std::vector<std::string> sources;
    std::vector<std::string> data; ///< Like `given`, but for every case's working folder.
    std::vector<std::string> flags;
    std::vector<std::string> includeFolders;
    std::vector<std::string> arguments;
    std::vector<std::string> allows; ///< Kinds of finding that do not count.
    bool onlyCopies = false;         ///< Whether kernels need do no more than cudaMemcpy.
    Closeness closeness;
    std::map<std::string, long long> par; ///< The reference's costs, over all the cases that students see.
};

struct LabCase {
    fs::path input() const { return folder / "stdin"; }
    fs::path expectedFolder() const { return folder / "expected"; }
    fs::path expectedOutput() const { return expectedFolder() / "stdout"; }
    /// If this file exists, the results of this very case must come from kernels.
    fs::path kernelsMarker() const { return folder / "needs-kernels"; }

    /// "case small (in.raw out.raw)"
    std::string title() const;

    /// What lies in its working folder at the start, by its path there.
    std::map<std::string, fs::path> dataFiles(const Lab& lab) const;
    /// What the program must write there.
    std::vector<std::string> expectedFiles() const;

    fs::path folder;
    std::vector<std::string> arguments;
};

/// From the table [lab] of the manifest in `folder`, whose `file` is given. Nothing if there is no such table.
std::optional<Lab> labIn(const Table& manifest, const fs::path& folder, const std::string& file);

/// One for each subfolder, with numbers in names in rising order. Throws std::runtime_error for a file that is astray.
std::vector<LabCase> casesIn(const fs::path& folder, const Lab& lab);

/// The files in a folder and below it, by their paths from it, sorted. Hidden files and editors' copies are left out.
std::vector<std::string> namesUnder(const fs::path& folder);

/// Whether nvcc's shell would take the path as it stands, and it stays inside its folder.
bool isPlainPath(const std::string& path);

} // namespace warpwise
