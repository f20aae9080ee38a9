#include "grader/toolbox.h"

#include <algorithm>
#include <cstdlib>

#include "report/wire.h"

namespace warpwise {
namespace {

constexpr unsigned cacheShelves = 32;

/// Raise it when the layout of a Memory changes, or the files that go into one.
constexpr std::string_view formatVersion = "1";

constexpr std::array hostPrograms = {"cc1plus", "as", "collect2", "ld", "ld.gold", "nm", "objcopy"};
constexpr std::array hostLibraries = {"specs",   "Scrt1.o",   "crtbegin.o",       "libgcc.a",
                                      "libm.so", "libc.so.6", "libc_nonshared.a", "libstdc++.so"};

struct Memory {
    static auto fields(auto& self) { return std::tie(self.out, self.err, self.names, self.contents); }

    std::string out;
    std::string err;
    std::vector<std::string> names;
    std::vector<std::string> contents;
};

/// From a line of `g++ -print-search-dirs`, such as "programs: =/usr/lib/gcc/:/usr/bin/".
std::vector<std::string> foldersAfter(const std::string& label, const std::string& listing) {
    for (const std::string& line : linesOf(listing)) {
        if (line.starts_with(label)) return split(line.substr(label.size()), ':');
    }
    return {};
}

} // namespace

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Command toolCommand(const Arguments& arguments, const Scratch& scratch, const Limits& limits) {
    return {.arguments = arguments,
            .environment = {{"LC_ALL", "C"},
                            {"TMPDIR", scratch.path()},
                            {"NVCC_PREPEND_FLAGS", std::nullopt},
                            {"NVCC_APPEND_FLAGS", std::nullopt}},
            .limits = limits};
}

Toolbox::Toolbox(const Installation& installation, const Submission& submission, const Limits& limits)
    : installation_(installation),
      submission_(submission),
      limits_(limits),
      cache_(installation.cache / "builds", installation.cacheBytes, cacheShelves) {
    if (!submission.sandbox().confines() && !installation.cache.empty())
        toolchain_ = std::async(std::launch::async, &Toolbox::surveyToolchain, this);
}

/// Takes in every folder that is searched, so that a new program which hides the old one counts too.
Key Toolbox::surveyToolchain() const {
    const std::string listing = run(Arguments{installation_.cxx, "-print-search-dirs"}).out;
    const char* path = std::getenv("PATH");
    Key key;
    key.add(formatVersion).add(listing).addIdentityOf(installation_.cxx);
    for (const fs::path folder : foldersAfter("programs: =", listing) + split(path != nullptr ? path : "", ':')) {
        for (const char* name : hostPrograms) key.addIdentityOf(folder / name);
    }
    for (const fs::path folder : foldersAfter("libraries: =", listing)) {
        for (const char* name : hostLibraries) key.addIdentityOf(folder / name);
    }
    return key;
}

Command Toolbox::command(const Arguments& arguments) const {
    return toolCommand(arguments, submission_.scratch(), limits_);
}

Outcome Toolbox::run(const Command& command) const {
    Outcome outcome = submission_.sandbox().runCompiler(command);
    outcome.out = submission_.withoutAlias(outcome.out);
    outcome.err = submission_.withoutAlias(outcome.err);
    return outcome;
}

Outcome Toolbox::runOrRecall(const Arguments& arguments, const Paths& outputs, const Paths& alsoReads) const {
    if (!caches()) return run(arguments);
    Key key = toolchain().addIdentityOf(arguments.at(0));
    for (const std::string& argument : arguments) {
        const std::string aliased = submission_.withAlias(argument);
        key.add(aliased);
        const bool isInput = aliased != argument && std::ranges::count(outputs, fs::path(argument)) == 0;
        if (isInput && fs::is_regular_file(argument)) key.addContentOf(argument);
    }
    for (const fs::path& file : alsoReads) {
        if (fs::exists(file)) key.addContentOf(file);
    }
    if (std::optional<Outcome> recalled = recall(key)) return std::move(*recalled);

    Outcome outcome = run(arguments);
    if (outcome.succeeded()) remember(key, outcome, outputs);
    return outcome;
}

std::optional<Outcome> Toolbox::recall(const Key& key) const {
    const std::optional<std::string> bytes = cache_.load(key);
    if (!bytes) return std::nullopt;
    const auto memory = wire::decode<Memory>(*bytes);
    for (std::size_t i = 0; i < memory.names.size(); ++i)
        writeFile(submission_.withoutAlias(memory.names[i]), memory.contents[i]);
    return Outcome{.out = submission_.withoutAlias(memory.out), .err = submission_.withoutAlias(memory.err)};
}

void Toolbox::remember(const Key& key, const Outcome& success, const Paths& outputs) const {
    Memory memory{submission_.withAlias(success.out), submission_.withAlias(success.err), {}, {}};
    for (const fs::path& file : outputs) {
        if (fs::file_size(file) > installation_.cacheBytes / cacheShelves) return;
        memory.names.push_back(submission_.withAlias(file));
        memory.contents.push_back(readFile(file));
        // In another run, a path into this run's folder would lead nowhere.
        if (contains(memory.contents.back(), submission_.scratch().path().string())) return;
    }
    cache_.store(key, wire::encode(memory));
}

} // namespace warpwise
