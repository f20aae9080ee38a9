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
#include "cli/class/commands.h"
#include "grader/check.h"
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

void requireWholePoints(const Assignment& assignment) {
    for (const AssignedExercise& exercise : assignment.exercises) {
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
    std::vector<ZipMember> members = packCourse(installation, assignment);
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
                             installation.shown(zip), markText(assignment.totalPoints()));
    return 0;
}

int classroom50Command(const Installation& installation) {
    const Assignment assignment = findAssignment(installation, option("NAME"));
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

/// Grading the skeletons compiles each judge, and shows that this machine can grade.
int prepareJudgesCommand(const Installation& installation) {
    const Assignment assignment = findAssignment(installation, option("NAME"));
    for (const AssignedExercise& exercise : assignment.exercises) {
        const Report report = checkExercise(installation, exercise.unit, std::nullopt, {.backend = Backend::sim});
        if (report.verdict() == Verdict::error) throw std::runtime_error(report.lesson + ": " + report.error);
        std::cout << "Ready to grade " << report.lesson << '\n' << std::flush;
    }
    return 0;
}

} // namespace warpwise
