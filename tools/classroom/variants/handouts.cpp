#include "classroom/variants/handouts.h"

#include "base/safe_files.h"
#include "classroom/assignment/student_files.h"
#include "classroom/gradebook/csv.h"

namespace warpwise {

void writeHandouts(const Assignment& assignment, const Draws& draws, const Roster& roster,
                   const std::vector<const Draw*>& ofRows, VariantBundles& bundles) {
    const fs::path folder = assignment.folder / "variants";
    std::vector<std::string> labels;
    for (const Draw& draw : draws.all()) {
        const Enrolled& person = draw.person;
        labels.push_back(trim(person.name + " " + (person.keys.empty() ? "" : person.keys.front())));
    }
    const std::vector<std::string> names = fileNamesFor(labels);

    CsvRow header = {"name", "ids", "email", "file"};
    std::string rows;
    std::map<const Draw*, std::string> zips;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Draw& draw = draws.all()[i];
        const std::vector<std::string>& keys = draw.person.keys;
        const auto email = std::ranges::find_if(keys, [](const std::string& key) { return contains(key, "@"); });
        CsvRow row = {draw.person.name, join(keys, " "), email == keys.end() ? "" : *email, names[i] + ".zip"};
        std::vector<ZipMember> members;
        for (const AssignedExercise& exercise : assignment.exercises) {
            if (!varies(assignment, exercise)) continue;
            if (i == 0) header.push_back(exercise.unit.number());
            row.push_back(draw.choices.at(exercise.unit.name).words());
            for (ZipMember member : bundles.membersOf(draws.unitOf(exercise, draw))) {
                member.path = assignment.name + "/" + member.path;
                members.push_back(std::move(member));
            }
        }
        fs::create_directories(folder);
        writeFile(folder / (names[i] + ".zip"), zips[&draw] = bytesOfZip(members));
        rows += csvLine(row);
    }
    replaceFile(assignment.folder / "variants.csv", csvLine(header) + rows);

    std::vector<ZipMember> forMoodle;
    for (std::size_t row = 0; row < ofRows.size(); ++row) {
        const Enrolled& person = roster.rows[row];
        if (person.participantId.empty()) continue;
        const std::string owner = fileNamesFor({replaceAll(person.name, "_", " ")})[0] + "_" + person.participantId;
        forMoodle.push_back({owner + "_assignsubmission_file/" + assignment.name + "-yours.zip", zips.at(ofRows[row])});
    }
    if (!forMoodle.empty()) writeZip(assignment.folder / "variants-moodle.zip", forMoodle);
}

} // namespace warpwise
