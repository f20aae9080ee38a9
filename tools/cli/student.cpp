#include "cli/student.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <stdexcept>
#include <system_error>

#include "base/safe_files.h"
#include "cli/last_seed.h"
#include "grader/check.h"
#include "grader/course/git_guard.h"
#include "grader/terminal.h"
#include "grader/tiers.h"

namespace warpwise {
namespace {

fs::path progressFolder(const Installation& installation) {
    const char* chosen = std::getenv("WARPWISE_PROGRESS");
    return chosen != nullptr && *chosen != '\0' ? fs::path(chosen) : installation.course() / ".warpwise";
}

ProgressFile::Warn warnOnce(const Installation& installation, Screen& screen) {
    return [&, said = std::set<std::string>()](const std::string& warning) mutable {
        if (!said.insert(warning).second) return;
        screen.write(Stream::err, paragraph("Note: " + replaceAll(warning, installation.root.string() + "/", "")));
    };
}

/// Earlier versions, and a bundle that was not yet in a repository, made no second copy of what reset and update keep.
void backUpKeptCopies(const fs::path& folder) {
    if (!fs::is_directory(folder)) return;
    std::optional<GitBackup> backup;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string path = entry.path().lexically_relative(folder);
        if (!entry.is_regular_file() || !(path.starts_with("kept/") || path.starts_with("before-update-"))) continue;
        if (!backup) backup.emplace(folder);
        backup->keep(path);
    }
}

/// A bundle leaves out the exercises of which each student has their own variant.
bool lacksOwnVariants(const fs::path& root) {
    constexpr std::string_view key = "exercise = \"";
    if (!fs::is_regular_file(root / "assignment.toml")) return false;
    return std::ranges::any_of(linesOf(readFile(root / "assignment.toml")), [&](const std::string& line) {
        return line.starts_with(key) && !fs::exists(root / "exercises" / split(line, '"')[1]);
    });
}

RecordedFinding firstFindingOf(const Report& report) {
    // What the skeleton does wrong is not the student's mistake.
    if (report.findings.empty() || report.isUntouched) return {};
    const Finding& first = report.findings[0];
    RecordedFinding finding{nameOf(first.kind), first.title, "", "", first.message, first.advice};
    if (!first.locations.empty()) {
        finding.place = first.locations[0].file + ":" + std::to_string(first.locations[0].line);
        finding.source = first.locations[0].source;
    }
    return finding;
}

} // namespace

std::optional<Unit> firstUnsolved(const Standings& standings) {
    for (const auto& [unit, standing, tier] : standings) {
        if (standing != Standing::passed) return unit;
    }
    return std::nullopt;
}

Student::Student(const Installation& installation, Screen& screen)
    : installation_(installation), progress_(progressFolder(installation), warnOnce(installation, screen)) {
    if (lacksOwnVariants(installation.root))
        warnOnce(installation,
                 screen)("An exercise of this assignment is missing. Unpack the zip that is your own, too.");
    try {
        backUpKeptCopies(progress_.folder());
    } catch (const std::system_error& problem) {
        warnOnce(installation, screen)(problem.what() + std::string(". Until that is mended, git clean -x would delete "
                                                                    "the kept copies of your answers."));
    }
}

fs::path Student::keepCopy(const Unit& unit, const fs::path& file) const {
    const fs::path& folder = progress_.folder();
    const fs::path copy = writeNumberedFile(folder / "kept" / unit.name / file.filename(), readFile(file));
    return GitBackup(folder).keep(copy.lexically_relative(folder)).value_or(copy);
}

Standings Student::standings() const {
    const Records records = progress_.read();
    Standings standings;
    for (const Unit& unit : unitsOf(installation_.course())) {
        const Standing standing = standingOf(unit, records);
        standings.push_back({unit, standing, standing == Standing::passed ? records.at(unit.name).tier : ""});
    }
    if (standings.empty()) throw std::runtime_error("There are no lessons in " + installation_.course().string() + ".");
    return standings;
}

std::optional<Unit> Student::unsolvedAfter(const Unit& unit) const {
    const Records records = progress_.read();
    std::vector<Unit> units = unitsOf(installation_.course());
    std::ranges::stable_partition(units, [&](const Unit& other) { return other.name > unit.name; });
    for (const Unit& other : units) {
        if (standingOf(other, records) != Standing::passed) return other;
    }
    return std::nullopt;
}

Unit Student::unitFor(const std::string& lesson) const {
    if (!lesson.empty()) return findUnit(installation_.course(), lesson);
    const Standings all = standings();
    return firstUnsolved(all).value_or(all.back().unit);
}

Report Student::check(const Unit& unit, const std::optional<fs::path>& file, const Settings& settings) const {
    const fs::path answer = answerFileOf(unit);
    const std::optional<std::string> fingerprint = fingerprintOf(answer);
    Report report = checkExercise(installation_, unit, file, settings);
    rememberSeed(installation_, file.value_or(answer), report);

    std::error_code absent;
    const bool isOwnFile = !file || fs::equivalent(*file, answer, absent);
    const bool isWholeVerdict = settings.backend != Backend::gpu && report.verdict() != Verdict::error;
    // After a save during the check, there is no telling which content the verdict is about.
    if (!isOwnFile || !isWholeVerdict || !fingerprint || fingerprint != fingerprintOf(answer)) return report;

    const RecordedFinding finding = firstFindingOf(report);
    progress_.update(unit, [&](ExerciseRecord& record) {
        if (!record.isAbout(answer) || record.finding.kind != finding.kind) record.findingWasHinted = false;
        record.fingerprint = *fingerprint;
        record.passed = report.verdict() == Verdict::pass;
        record.finding = finding;
        const std::optional<Tier> tier = tierOf(report);
        record.tier = tier ? nameOf(*tier) : "";
    });
    return report;
}

} // namespace warpwise
