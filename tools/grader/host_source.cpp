#include "grader/host_source.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

namespace warpwise {
namespace {

/// Precompiled, a megabyte of headers takes twenty. The course's programs have up to two.
constexpr std::size_t mostHeaderBytes = 2 * mebibyte;

/// A precompiled header forgets a pragma that is still in force at its end, such as `pack`. The system's own headers
/// have only pragmas that change no code.
bool isWorthPrecompiling(const std::string& headers) {
    constexpr std::string_view pragma = "\n#pragma ";
    for (std::size_t at = headers.find(pragma); at != std::string::npos; at = headers.find(pragma, at + 1)) {
        const std::string_view words = std::string_view(headers).substr(at + pragma.size());
        if (!words.starts_with("GCC diagnostic") && !words.starts_with("GCC visibility")) return false;
    }
    return !headers.empty() && headers.size() <= mostHeaderBytes;
}

bool isSilentSuccess(const Outcome& outcome) {
    return outcome.succeeded() && outcome.out.empty() && outcome.err.empty();
}

} // namespace

HostSource::HostSource(const Toolbox& tools, fs::path file)
    : tools_(tools), file_(std::move(file)), ownCode_(readFile(file_)) {
    // The first line names the source. The headers end at the next line that names a file in the scratch folder.
    const std::size_t start = ownCode_.find('\n');
    const std::size_t mention = ownCode_.find(fmt::format(" \"{}/", folderAlias), start);
    if (mention == std::string::npos) return;
    const std::size_t end = ownCode_.rfind('\n', mention);
    if (ownCode_.compare(end, 3, "\n# ") != 0) return;
    headers_ = ownCode_.substr(start + 1, end - start);
    ownCode_.erase(start + 1, end - start);
}

bool HostSource::mayEmbedFiles() const {
    std::string text = ownCode_;
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return contains(headers_, ".incbin") || contains(text, ".incbin") || contains(text, ".include");
}

bool HostSource::compileQuickly(const std::string& flags, const Compile& compile, const std::string& object) const {
    // The simulator and the grader know nvcc's own files by ".cudafe1.".
    const fs::path header = file_.parent_path() / "system.headers.cudafe1.h";
    const fs::path rest = file_.parent_path() / ("own." + file_.filename().string());
    if (!isWorthPrecompiling(headers_) || !providePrecompiled(header, flags, compile)) return false;
    writeFile(rest, ownCode_);
    const std::string words = fmt::format("-include {} {} -o {}", header.string(), rest.string(), object);
    return isSilentSuccess(compile(tools_.submission().withAlias(words)));
}

bool HostSource::providePrecompiled(const fs::path& header, const std::string& flags, const Compile& compile) const {
    const BuildCache cache(tools_.installation().cache / "headers", tools_.installation().cacheBytes);
    const Key key = tools_.toolchain().add(flags).add(headers_);
    const fs::path precompiled = header.string() + ".gch";
    if (const std::optional<fs::path> entry = cache.find(key)) {
        fs::create_symlink(*entry, precompiled);
        return true;
    }

    // Precompiling costs more than it saves once, so it waits until the same headers come a second time.
    const Key sighting = Key(key).add("seen");
    if (!tools_.recall(sighting)) {
        tools_.remember(sighting, {}, {});
        return false;
    }
    writeFile(header, headers_);
    const std::string words = fmt::format("-x c++-header {} -o {}", header.string(), precompiled.string());
    if (!isSilentSuccess(compile(tools_.submission().withAlias(words)))) return false;
    cache.store(key, readFile(precompiled));
    return true;
}

} // namespace warpwise
