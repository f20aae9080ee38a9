#include "classroom/variants/draws.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/safe_files.h"
#include "classroom/gradebook/names.h"
#include "classroom/grading/digest.h"
#include "classroom/people/known_people.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

constexpr int formatOfDraws = 1;

std::string ownerOfGroup(const std::string& name) {
    return "group " + bareGroupName(name);
}

} // namespace

Draws::Draws(const Assignment& assignment) : assignment_(assignment) {
    if (assignment.variants == Varying::nobody || !fs::exists(file())) return;
    try {
        const auto json = nlohmann::json::parse(readFile(file()));
        if (json.at("format") != formatOfDraws)
            throw std::runtime_error(file().string() + " is from a newer Warpwise.");
        for (const nlohmann::json& entry : json.at("students")) {
            Draw& draw = draws_.emplace_back(Draw{personInJson(entry), entry.at("owner"), {}});
            for (const auto& [unit, values] : entry.at("variants").items()) draw.choices[unit] = {values.dump()};
        }
    } catch (const nlohmann::json::exception& problem) {
        throw std::runtime_error(file().string() + " is damaged. Put it back from a backup. " + problem.what());
    }
}

void Draws::save() const {
    nlohmann::json students = nlohmann::json::array();
    for (const Draw& draw : draws_) {
        nlohmann::json& entry = students.emplace_back(jsonOfPerson(draw.person));
        entry["owner"] = draw.owner;
        entry["variants"] = nlohmann::json::object();
        for (const auto& [unit, choices] : draw.choices) entry["variants"][unit] = nlohmann::json::parse(choices.json);
    }
    replaceFile(file(), nlohmann::json{{"format", formatOfDraws}, {"students", students}}.dump(1) + "\n");
}

std::vector<std::optional<std::size_t>> Draws::placesOf(const std::vector<Enrolled>& people) const {
    Roster known;
    for (const Draw& draw : draws_) known.rows.push_back(draw.person);
    return known.rowsFor({"", people});
}

std::string Draws::ownerOf(const Enrolled& person) const {
    if (assignment_.variants == Varying::group && !person.groups.empty()) return ownerOfGroup(person.groups.front());
    return "student " + (person.id.empty() ? folded(person.name) : plainId(person.id));
}

std::vector<const Draw*> Draws::extend(const Roster& roster, const std::string& secret) {
    std::vector<std::optional<std::size_t>> places = placesOf(roster.rows);
    for (std::size_t row = 0; row < places.size(); ++row) {
        const Enrolled& person = roster.rows[row];
        const std::string owner = ownerOf(person);
        if (!places[row]) { // It may be a second row for one person.
            const auto isThem = [&](const Draw& draw) {
                return draw.owner == owner && draw.person.name == person.name && draw.person.keys == person.keys;
            };
            places[row] = std::ranges::find_if(draws_, isThem) - draws_.begin();
            if (places[row] == draws_.size()) draws_.push_back({person, owner, {}});
        }
        // Whoever joins a group takes its task.
        Draw& draw = draws_[places[row].value()];
        if (owner.starts_with("group ") && owner != draw.owner) draw = {person, owner, {}};
    }

    for (const AssignedExercise& exercise : assignment_.exercises) {
        if (!varies(assignment_, exercise)) continue;
        const std::string& unit = exercise.unit.name;
        const std::vector<Choices> variants = variantsOf(exercise.unit);
        std::map<std::string, Choices> ofOwner;
        std::vector<std::string> subjects;
        for (const Draw& draw : draws_) {
            if (draw.choices.contains(unit)) ofOwner.emplace(draw.owner, draw.choices.at(unit));
            subjects.push_back(join({secret, "variant", unit, draw.owner}, "\n"));
        }
        const std::vector<std::string> digests = digestsOfTexts(subjects);
        for (std::size_t i = 0; i < draws_.size(); ++i) {
            // Never the first, whose solution may be public.
            const std::size_t drawn = 1 + std::stoull(digests[i].substr(0, 12), nullptr, 16) % (variants.size() - 1);
            draws_[i].choices.emplace(unit, ofOwner.emplace(draws_[i].owner, variants[drawn]).first->second);
        }
    }

    std::vector<const Draw*> ofRows;
    ofRows.reserve(places.size());
    for (const std::optional<std::size_t>& place : places) ofRows.push_back(&draws_[place.value()]);
    return ofRows;
}

bool Draws::covers(const AssignedExercise& exercise) const {
    return !draws_.empty() &&
           std::ranges::all_of(draws_, [&](const Draw& draw) { return draw.choices.contains(exercise.unit.name); });
}

std::vector<const Draw*> Draws::of(const std::vector<Enrolled>& people) const {
    const std::vector<std::optional<std::size_t>> places = placesOf(people);
    std::vector<const Draw*> found;
    for (std::size_t i = 0; i < people.size(); ++i) {
        const auto ofGroup = std::ranges::find(draws_, ownerOfGroup(people[i].name), &Draw::owner);
        found.push_back(ofGroup != draws_.end() ? &*ofGroup : places[i] ? &draws_[places[i].value()] : nullptr);
    }
    return found;
}

void Draws::makeAll(const Installation& installation) const {
    for (const AssignedExercise& exercise : assignment_.exercises) {
        if (!varies(assignment_, exercise)) continue;
        if (!covers(exercise)) {
            throw std::runtime_error(
                fmt::format("{} does not say which variant of {} each student has. If variants were "
                            "handed out, put that file back. Otherwise: make assign NAME={} "
                            "ROSTER=list.csv",
                            file().string(), exercise.unit.label(), assignment_.name));
        }
        for (const auto& [choices, unit] : unitsOf(exercise))
            makeVariant(installation, store(), exercise.unit, choices);
    }
}

Unit Draws::unitOf(const AssignedExercise& exercise, const Draw& draw) const {
    return variantIn(store(), exercise.unit, draw.choices.at(exercise.unit.name));
}

std::map<Choices, Unit> Draws::unitsOf(const AssignedExercise& exercise) const {
    std::set<Choices> drawn;
    for (const Draw& draw : draws_) drawn.insert(draw.choices.at(exercise.unit.name));
    std::map<Choices, Unit> units;
    for (const Choices& choices : drawn) units.emplace(choices, variantIn(store(), exercise.unit, choices));
    return units;
}

AssignedExercise Draws::exerciseFor(const AssignedExercise& exercise, const Draw& draw) const {
    AssignedExercise variant = exercise;
    variant.unit = unitOf(exercise, draw);
    variant.rivals = {exercise.unit};
    for (const auto& [choices, unit] : unitsOf(exercise)) {
        if (unit.root != variant.unit.root) variant.rivals.push_back(unit);
    }
    return variant;
}

} // namespace warpwise
