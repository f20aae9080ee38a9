#include "grader/course/progress.h"

#include <cstdint>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "base/safe_files.h"

namespace warpwise {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedFinding, kind, title, place, source, message, advice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExerciseRecord, fingerprint, passed, finding, findingWasHinted, hintsShown)

namespace {

using Json = nlohmann::json;

constexpr int currentFormat = 1;

/// Nothing if the file is damaged. Throws if it must be left alone.
std::optional<Records> load(const fs::path& file) {
    if (!fs::exists(file)) return Records{};
    try {
        const Json json = Json::parse(readFile(file));
        const auto format = json.at("format").get<long long>();
        if (format > currentFormat) {
            throw std::runtime_error(file.string() + " is from a newer version of the course, and is left alone");
        }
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

std::optional<std::string> fingerprintOf(const fs::path& file) {
    try {
        if (!fs::is_regular_file(file)) return std::nullopt;
        // FNV-1a, since std::hash may change with the compiler.
        std::uint64_t hash = 0xcbf29ce484222325;
        for (const unsigned char byte : replaceAll(readFile(file), "\r\n", "\n")) hash = (hash ^ byte) * 0x100000001b3;
        return std::to_string(hash);
    } catch (const std::system_error&) {
        return std::nullopt;
    }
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
        if (record == records.end() || record->second.fingerprint != fingerprintOf(exercise.file)) {
            return Standing::unchecked;
        }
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
