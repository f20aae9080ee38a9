#include "classroom/grading/digest.h"

#include <algorithm>
#include <stdexcept>

#include "base/process.h"
#include "base/scratch.h"

namespace warpwise {
namespace {

constexpr std::size_t digits = 64;
constexpr std::size_t filesPerCall = 256;

} // namespace

std::vector<std::string> digestsOfFiles(const std::vector<fs::path>& files) {
    std::vector<std::string> digests;
    while (digests.size() < files.size()) {
        const std::size_t end = std::min(files.size(), digests.size() + filesPerCall);
        Command command{.arguments = {"sha256sum", "--zero", "--"}};
        for (std::size_t i = digests.size(); i < end; ++i) command.arguments.push_back(fs::absolute(files[i]));
        const Outcome outcome = runProcess(command);
        for (const std::string& line : split(outcome.out, '\0')) {
            if (line.size() > digits) digests.push_back(line.substr(0, digits));
        }
        if (!outcome.succeeded() || digests.size() != end) {
            throw std::runtime_error("Could not take a checksum. " + trim(outcome.err));
        }
    }
    return digests;
}

std::vector<std::string> digestsOfTexts(const std::vector<std::string>& texts) {
    const Scratch scratch;
    std::vector<fs::path> files;
    for (const std::string& text : texts) {
        files.push_back(scratch / std::to_string(files.size()));
        writeFile(files.back(), text);
    }
    return digestsOfFiles(files);
}

std::vector<std::string> digestsOfFolders(const std::vector<fs::path>& folders) {
    std::vector<fs::path> files;
    std::vector<std::size_t> owners;
    for (std::size_t i = 0; i < folders.size(); ++i) {
        for (const fs::path& file : filesUnder(folders[i])) files.push_back(file);
        owners.resize(files.size(), i);
    }
    const std::vector<std::string> digests = digestsOfFiles(files);
    std::vector<std::string> listings(folders.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
        listings[owners[i]] += digests[i] + files[i].lexically_relative(folders[owners[i]]).string() + '\0';
    }
    return digestsOfTexts(listings);
}

std::vector<fs::path> filesUnder(const fs::path& folder) {
    std::vector<fs::path> files;
    if (!fs::is_directory(folder)) return files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

} // namespace warpwise
