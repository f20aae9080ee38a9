#include "grader/course/progress.h"

#include <cstdint>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "base/safe_files.h"

namespace warpwise {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedFinding, kind, title, place, source, message, advice)

void to_json(nlohmann::json& json,
             const ExerciseRecord& record) { // NOLINT(readability-identifier-naming, misc-use-internal-linkage)
    json = {{"fingerprint", record.fingerprint},
            {"passed", record.passed},
            {"finding", record.finding},
            {"findingWasHinted", record.findingWasHinted},
            {"hintsShown", record.hintsShown}};
    if (!record.tier.empty()) json["tier"] = record.tier;
}

void from_json(const nlohmann::json& json,
               ExerciseRecord& record) { // NOLINT(readability-identifier-naming, misc-use-internal-linkage)
    json.at("fingerprint").get_to(record.fingerprint);
    json.at("passed").get_to(record.passed);
    json.at("finding").get_to(record.finding);
    json.at("findingWasHinted").get_to(record.findingWasHinted);
    json.at("hintsShown").get_to(record.hintsShown);
    record.tier = json.value("tier", "");
}

namespace {

using Json = nlohmann::json;

constexpr int currentFormat = 2;

/// Format 1 had FNV-1a fingerprints. Only the content that was checked could give the new one, and the student may yet
/// go back to it. So an old fingerprint stays, under this prefix, until the exercise is checked again.
constexpr std::string_view format1Prefix = "fnv1a:";

std::string format1Fingerprint(std::string_view content) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : content) hash = (hash ^ byte) * 0x100000001b3;
    return std::string(format1Prefix) + std::to_string(hash);
}

std::string currentFingerprint(std::string_view content) {
    return "xxh3:" + std::to_string(stableHash(content));
}

Records migratedFromFormat1(Records records) {
    for (auto& [name, record] : records) {
        if (!record.fingerprint.empty()) record.fingerprint.insert(0, format1Prefix);
    }
    return records;
}

/// With LF line ends. Nothing if it cannot be read.
std::optional<std::string> answerTextOf(const fs::path& file) {
    try {
        if (!fs::is_regular_file(file)) return std::nullopt;
        std::string text = readFile(file);
        for (const std::string& name : namesUnder(file.parent_path() / ".skeleton")) { // A lab's other files.
            const fs::path other = file.parent_path() / name;
            if (other != file && fs::is_regular_file(other)) text += '\0' + readFile(other);
        }
        return replaceAll(text, "\r\n", "\n");
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

/// Nothing if the file is damaged. Throws if it must be left alone.
std::optional<Records> load(const fs::path& file) {
    if (!fs::exists(file)) return Records{};
    try {
        const Json json = Json::parse(readFile(file));
        const auto format = json.at("format").get<long long>();
        if (format > currentFormat) {
            throw std::runtime_error(file.string() + " is from a newer version of the course, and is left alone");
        }
        if (format == 1) return migratedFromFormat1(json.at("exercises").get<Records>());
        if (format != currentFormat) return std::nullopt;
        return json.at("exercises").get<Records>();
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

std::string withoutRecords(const std::exception& problem) {
    return std::string(problem.what()) + ". Until that is mended, progress is not kept.";
}

} // namespace

bool ExerciseRecord::isAbout(const fs::path& file) const {
    const std::optional<std::string> content = answerTextOf(file);
    const auto fingerprintFor = fingerprint.starts_with(format1Prefix) ? format1Fingerprint : currentFingerprint;
    return content && fingerprint == fingerprintFor(*content);
}

std::optional<std::string> fingerprintOf(const fs::path& file) {
    const std::optional<std::string> content = answerTextOf(file);
    return content ? std::optional(currentFingerprint(*content)) : std::nullopt;
}

fs::path answerFileOf(const Unit& unit) {
    try {
        return loadExercise(unit.exerciseFolder()).file;
    } catch (const std::runtime_error&) {
        return {};
    }
}

Standing standingOf(const Unit& unit, const Records& records) {
    try {
        const Exercise exercise = loadExercise(unit.exerciseFolder());
        if (isUntouched(exercise)) return Standing::notStarted;
        const auto record = records.find(unit.name);
        if (record == records.end() || !record->second.isAbout(exercise.file)) return Standing::unchecked;
        return record->second.passed ? Standing::passed : Standing::failing;
    } catch (const std::runtime_error&) {
        return Standing::unchecked; // A check will give the reason.
    }
}

Records ProgressFile::read() const {
    try {
        if (const std::optional<Records> records = load(file())) return *records;
        const OpenFile lock = lockFile(folder_ / "lock");
        return readOrSetAside();
    } catch (const std::runtime_error& problem) {
        warn_(withoutRecords(problem));
        return {};
    }
}

void ProgressFile::update(const Unit& unit, const std::function<void(ExerciseRecord&)>& change) const {
    try {
        const OpenFile lock = lockFile(folder_ / "lock");
        Records records = readOrSetAside();
        change(records[unit.name]);
        const Json json = {{"format", currentFormat}, {"exercises", records}};
        // A finding quotes the student's line, which need not be UTF-8.
        replaceFile(file(), json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    } catch (const std::runtime_error& problem) {
        warn_(withoutRecords(problem));
    }
}

/// The caller holds the lock.
Records ProgressFile::readOrSetAside() const {
    if (const std::optional<Records> records = load(file())) return *records;
    const fs::path kept = writeNumberedFile(folder_ / "progress.damaged.json", readFile(file()));
    fs::remove(file());
    warn_("The progress file was damaged, and is kept as " + kept.string() +
          ". Your answers are untouched: make check records them again.");
    return {};
}

} // namespace warpwise
