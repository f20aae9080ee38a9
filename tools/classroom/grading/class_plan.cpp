#include "classroom/grading/class_plan.h"

#include <algorithm>

#include <fmt/format.h>

#include "classroom/assignment/private_files.h"
#include "classroom/assignment/rubric_sheet.h"
#include "classroom/assignment/seed.h"
#include "classroom/grading/digest.h"
#include "classroom/people/known_people.h"

namespace warpwise {
namespace {

std::vector<fs::path> inputsOf(const ClassRequest& request) {
    std::vector<fs::path> inputs = {request.submissions, request.roster, request.gradebook, request.times};
    std::erase(inputs, fs::path());
    return inputs;
}

/// The programs, libraries and headers that take part in grading.
std::vector<fs::path> toolsOf(const Installation& installation) {
    std::vector<fs::path> files = filesUnder(installation.root / "common");
    for (const fs::path& file : filesUnder(installation.root / "tools/grader/trial")) {
        if (file.extension() == ".h") files.push_back(file);
    }
    for (const char* folder : {"bin", "lib"}) {
        for (const fs::path& file : filesUnder(installation.build / folder)) {
            const std::string name = file.filename();
            const bool isOurs = name.starts_with("warpwise-") || name.starts_with("libwarpwise_");
            if (isOurs && !contains(name, "testable") && file.extension() != ".tmp") files.push_back(file);
        }
    }
    return files;
}

/// Without the student's own files, in which the instructor may be trying things out.
std::vector<fs::path> filesOf(const AssignedExercise& exercise) {
    std::vector<fs::path> files = filesUnder(exercise.unit.exerciseFolder());
    std::erase(files, exercise.unit.exerciseFolder() / exercise.fileName);
    for (const std::string& name : exercise.moreFiles) std::erase(files, exercise.unit.exerciseFolder() / name);
    if (exercise.hidden > 0) std::ranges::copy(filesUnder(exercise.unit.hiddenFolder()), std::back_inserter(files));
    std::erase_if(files, [](const fs::path& file) {
        const std::string name = file.filename();
        return name.starts_with('.') || name.ends_with('~'); // An editor's leavings.
    });
    return files;
}

/// A case's name counts too, but not where the course lies.
std::string digestOfProblem(const AssignedExercise& exercise) {
    const std::vector<fs::path> files = filesOf(exercise);
    std::vector<std::string> parts = digestsOfFiles(files);
    for (const fs::path& file : files) parts.push_back(file.lexically_relative(exercise.unit.root));
    return exercise.unit.name + "\n" + digestsOfTexts({join(parts, " ")})[0];
}

std::vector<Override> overridesAndRubricOf(const Assignment& assignment) {
    std::vector<Override> overrides = loadOverrides(assignment);
    std::ranges::copy(loadRubricMarks(assignment), std::back_inserter(overrides));
    return overrides;
}

} // namespace

ClassPlan::ClassPlan(const Installation& installation, ClassRequest given)
    : installation(installation),
      request(std::move(given)),
      assignment(findAssignment(installation, request.name)),
      out(request.out, assignment.name, inputsOf(request)),
      overrides(overridesAndRubricOf(assignment)),
      draws(assignment) {
    if (!request.roster.empty()) lists.roster = readClassTable(request.roster);
    if (!request.gradebook.empty()) lists.gradebook.emplace(request.gradebook, request.column, assignment);
    if (!request.times.empty()) lists.times = readClassTable(request.times);
    intake = takeIn(assignment, request.submissions, staging_.path());
    people = classListOf(lists, assignment, intake);
    secret = privateSeedOf(assignment, fs::exists(out.state() / "records"));
    findVariants();
    listTasks();
    out.claim();
    if (!isBundle(installation)) guardPrivateFiles(assignment.folder);
}

void ClassPlan::findVariants() {
    if (assignment.variants == Varying::nobody) return;
    draws.makeAll(installation);
    std::vector<Enrolled> persons;
    persons.reserve(people.members.size());
    for (const Member& member : people.members) persons.push_back(personOf(member, intake.platform));
    const std::vector<const Draw*> found = draws.of(persons);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (found[i] == nullptr) continue;
        drawsOf_[people.members[i].handin].push_back(found[i]);
        for (const AssignedExercise& exercise : assignment.exercises) {
            if (!varies(assignment, exercise)) continue;
            const fs::path folder = draws.unitOf(exercise, *found[i]).exerciseFolder();
            if (!variants_.contains(folder)) variants_.emplace(folder, draws.exerciseFor(exercise, *found[i]));
        }
    }
}

const AssignedExercise* ClassPlan::exerciseOf(const Handin& handin, const AssignedExercise& exercise,
                                              std::string* whyNot) const {
    if (!varies(assignment, exercise)) return &exercise;
    std::set<fs::path> folders;
    for (const Draw* draw : drawsOf_.contains(&handin) ? drawsOf_.at(&handin) : std::vector<const Draw*>())
        folders.insert(draws.unitOf(exercise, *draw).exerciseFolder());
    if (folders.size() == 1) return &variants_.at(*folders.begin());
    if (whyNot != nullptr) {
        *whyNot = folders.empty()
                      ? "They match nobody in variants.csv, so it is not known which variant they had. Give a "
                        "ROSTER= that has both their id in the download and one of those in that list."
                      : "The members of their group were given different variants.";
    }
    return nullptr;
}

void ClassPlan::listTasks() {
    const std::string setting = fmt::format("{}\n{}\n{}\n{}", secret, installation.nvccVersion,
                                            request.seconds.value_or(assignment.seconds.value_or(0)),
                                            join(digestsOfFiles(toolsOf(installation)), " "));
    for (const AssignedExercise& exercise : assignment.exercises) {
        std::vector<fs::path> files;
        std::vector<fs::path> folders;
        std::vector<const AssignedExercise*> versions;
        for (const Handin& handin : intake.handins) {
            const auto answer = handin.answers.find(exercise.unit.number());
            const AssignedExercise* version = exerciseOf(handin, exercise);
            if (answer == handin.answers.end() || version == nullptr) continue;
            versions.push_back(version);
            files.push_back(answer->second.file);
            folders.push_back(files.back().parent_path());
        }
        std::map<const AssignedExercise*, std::string> problems;
        std::vector<std::string> subjects = digestsOfFolders(folders);
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            if (!problems.contains(versions[i])) problems[versions[i]] = digestOfProblem(*versions[i]);
            subjects[i] = join({setting, problems.at(versions[i]), subjects[i]}, "\n");
        }
        const std::vector<std::string> keys = digestsOfTexts(subjects);
        for (std::size_t i = 0; i < files.size(); ++i) {
            keys_[files[i]] = keys[i];
            tasks.push_back({keys[i], versions[i], files[i]});
        }
    }
    std::ranges::sort(tasks, {}, &Task::key);
    tasks.erase(std::ranges::unique(tasks, {}, &Task::key).begin(), tasks.end());
}

std::vector<Task> ClassPlan::toDo(Share share) const {
    std::vector<Task> left;
    for (std::size_t i = share.index; i < tasks.size(); i += share.count) {
        const std::optional<Record> record = recordFor(tasks[i].key);
        if (!record || !record->isGraded()) left.push_back(tasks[i]);
    }
    return left;
}

std::optional<Record> ClassPlan::recordFor(const std::string& key) const {
    std::optional<Record> record = readRecord(recordFile(key));
    if (record && record->confinement < std::ranges::min(request.levels)) record.reset();
    return record;
}

std::vector<fs::path> ClassPlan::secrets() const {
    std::vector<fs::path> paths = inputsOf(request);
    paths.insert(paths.end(), {assignment.folder / "seed", assignment.variantsFolder(), out.path(), staging_.path()});
    paths.push_back(installation.root / "solutions");
    for (const AssignedExercise& exercise : assignment.exercises) {
        paths.insert(paths.end(), {exercise.unit.exerciseFolder(), exercise.unit.solutionFolder()});
    }
    std::erase_if(paths, [](const fs::path& path) { return !fs::exists(path); });
    for (fs::path& path : paths) path = fs::canonical(path);
    return paths;
}

} // namespace warpwise
