// `make gradescope` and `make classroom50`: pack what a platform needs to grade an assignment by itself.
#include <cmath>
#include <iostream>
#include <stdexcept>

#include <fmt/format.h>

#include "base/safe_files.h"
#include "classroom/assignment/private_files.h"
#include "classroom/assignment/seed.h"
#include "classroom/bundle/bundle.h"
#include "classroom/grading/marking.h"
#include "classroom/platforms/scorecard.h"
#include "classroom/variants/draws.h"
#include "cli/class/commands.h"
#include "grader/check.h"
#include "grader/judge_cache.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

std::string readTemplate(const Installation& installation, const fs::path& name) {
    return readFile(installation.root / "tools/classroom/platforms" / name);
}

std::vector<ZipMember> packCourse(const Installation& installation, const Assignment& assignment) {
    const Bundle bundle = bundleOf(installation, assignment);
    for (const std::string& note : bundle.notes) std::cout << paragraph(note, 0) << '\n';
    if (!isBundle(installation)) guardPrivateFiles(assignment.folder);
    return bundle.members;
}

/// The hidden trials and the variants, under the paths at which the grader looks for them, but no solution.
void addPrivateParts(std::vector<ZipMember>& members, const Installation& installation, const Assignment& assignment) {
    const auto addHidden = [&](const Unit& unit, const fs::path& top) {
        for (const std::string& name : namesUnder(unit.hiddenFolder()))
            members.push_back({top / "solutions" / unit.name / "hidden" / name, readFile(unit.hiddenFolder() / name)});
    };
    const Draws draws(assignment);
    draws.makeAll(installation);
    if (!draws.all().empty()) members.push_back({draws.file().filename(), readFile(draws.file())});
    VariantBundles bundles(installation, assignment);
    for (const AssignedExercise& exercise : assignment.exercises) {
        if (exercise.hidden > 0) addHidden(exercise.unit, "");
        if (!varies(assignment, exercise)) continue;
        for (const auto& [choices, unit] : draws.unitsOf(exercise)) {
            const fs::path top = unit.root.lexically_relative(assignment.folder);
            for (const ZipMember& member : bundles.membersOf(unit))
                members.push_back({top / member.path, member.bytes});
            if (exercise.hidden > 0) addHidden(unit, top);
        }
    }
}

void requireWholePoints(const Assignment& assignment) {
    for (const ScorecardRow& row : Scorecard::of(assignment).rows) {
        const AssignedExercise& exercise = row.exercise;
        if (exercise.points == std::floor(exercise.points)) continue;
        throw std::runtime_error(fmt::format("Classroom 50 counts whole points only, and exercise {} is worth {}. "
                                             "Change that in {}.",
                                             exercise.unit.label(), markText(exercise.points),
                                             (assignment.folder / "assignment.toml").string()));
    }
}

} // namespace

int gradescopeCommand(const Installation& installation) {
    const Assignment assignment = findAssignment(installation, option("NAME"));
    if (assignment.late.slipDays > 0) {
        throw std::runtime_error(
            "An autograder sees one assignment, so it cannot count slip days. Take slip_days out, or "
            "export the submissions and use make grade.");
    }
    std::vector<ZipMember> members = packCourse(installation, assignment);
    addPrivateParts(members, installation, assignment);
    double points = assignment.totalPoints();
    for (const AssignedExercise& exercise : assignment.exercises) points -= exercise.rubricPoints();
    members.push_back({"seed", privateSeedOf(assignment) + "\n"});
    for (ZipMember& member : members) member.path = "course/" + member.path;
    for (const std::string script : {"setup.sh", "run_autograder"}) {
        members.push_back({script, readTemplate(installation, "gradescope/" + script), true});
    }

    const fs::path zip = assignment.folder / (assignment.name + "-gradescope.zip");
    writeZip(zip, members);
    fs::permissions(zip, fs::perms::owner_read | fs::perms::owner_write);
    std::cout << fmt::format("Wrote {}\nUpload it under Configure Autograder, and set the autograder's points to {}.\n"
                             "It holds the private seed, so keep it from students.\n",
                             installation.shown(zip), markText(points));
    return 0;
}

int classroom50Command(const Installation& installation) {
    const Assignment assignment = findAssignment(installation, option("NAME"));
    if (assignment.variants != Varying::nobody)
        throw std::runtime_error("Anyone can read Classroom 50's grader, so it cannot hold variants. Use make grade.");
    requireWholePoints(assignment);
    const std::vector<ZipMember> bundle = packCourse(installation, assignment);
    const fs::path folder = assignment.folder / "classroom50";
    replaceFile(folder / "autograder.py", readTemplate(installation, "classroom50/autograder.py"));
    writeZip(folder / "course.zip", bundle);
    std::cout << fmt::format("Wrote autograder.py and course.zip in {}\nCopy both to CLASSROOM/autograders/ASSIGNMENT/ "
                             "in your Classroom 50 repository.\nAnyone can read them there, so they hold no seed.\n",
                             installation.shown(folder));
    return 0;
}

/// Compiles each judge. Grading the skeletons then shows that this machine can grade.
int prepareJudgesCommand(const Installation& installation) {
    const Assignment assignment = findAssignment(installation, option("NAME"));
    const Draws draws(assignment);
    for (const AssignedExercise& exercise : assignment.exercises) {
        std::vector<Unit> units = {exercise.unit};
        if (draws.covers(exercise)) {
            for (const auto& [choices, unit] : draws.unitsOf(exercise)) units.push_back(unit);
        }
        for (const Unit& unit : units) {
            for (const fs::path& folder : {unit.exerciseFolder(), unit.hiddenFolder()}) {
                if (fs::exists(folder / "trials.cpp")) judgeFor(folder / "trials.cpp", installation);
            }
        }
        const Report report = checkExercise(installation, exercise.unit, std::nullopt, {.backend = Backend::sim});
        if (report.verdict() == Verdict::error) throw std::runtime_error(report.lesson + ": " + report.error);
        std::cout << "Ready to grade " << report.lesson << '\n' << std::flush;
    }
    return 0;
}

} // namespace warpwise
