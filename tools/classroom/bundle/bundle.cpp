// Everything here is let in by a rule, and nothing by default: an instructor's folders gather drafts of answers.
#include "classroom/bundle/bundle.h"

#include "classroom/assignment/assignment_text.h"
#include "classroom/bundle/markdown_links.h"
#include "classroom/bundle/tool_files.h"
#include "classroom/bundle/unit_files.h"
#include "classroom/variants/parameters.h"

namespace warpwise {
namespace {

/// A link to what the bundle leaves out keeps only its words. A line that sends the reader to a solution goes.
std::string withoutDeadLinks(const std::string& page, const fs::path& pagePath, const Contents& contents) {
    return withLinksRemoved(page, [&](const std::string& target, const std::string& lineStart) {
        const std::string path = (pagePath.parent_path() / target).lexically_normal();
        if (contents.contains(path)) return LinkFate::stays;
        const bool sendsToSolution = path.starts_with("solutions/") && lineStart.starts_with("After a pass");
        return sendsToSolution ? LinkFate::takesItsLine : LinkFate::keepsItsWords;
    });
}

} // namespace

Bundle bundleOf(const Installation& installation, const Assignment& assignment) {
    Bundle bundle;
    Contents contents = toolFilesOf(installation.root);
    for (const AssignedExercise& exercise : assignment.exercises) {
        for (std::string& note : addUnit(contents, installation, exercise.unit))
            bundle.notes.push_back(std::move(note));
    }
    contents["assignment.toml"] = {"assignment.toml", studentsFileOf(assignment)};
    contents["README.md"] = {"README.md", frontPageOf(assignment)};

    for (auto [path, member] : contents) {
        if (path.ends_with(".md")) member.bytes = withoutDeadLinks(member.bytes, path, contents);
        bundle.members.push_back(std::move(member));
    }
    return bundle;
}

VariantBundles::VariantBundles(const Installation& installation, const Assignment& assignment)
    : installation_(installation), assignment_(assignment), whole_(bundleOf(installation, assignment)) {}

Bundle VariantBundles::common() const {
    Bundle bundle = whole_;
    for (const AssignedExercise& exercise : assignment_.exercises) {
        if (!varies(assignment_, exercise)) continue;
        std::erase_if(bundle.members, [&](const ZipMember& member) {
            return member.path.starts_with("lessons/" + exercise.unit.name + "/") ||
                   member.path.starts_with("exercises/" + exercise.unit.name + "/");
        });
    }
    return bundle;
}

const std::vector<ZipMember>& VariantBundles::membersOf(const Unit& variant) {
    const auto [packed, isNew] = packed_.try_emplace(variant.exerciseFolder());
    if (!isNew) return packed->second;
    Contents own;
    for (const ZipMember& member : whole_.members) {
        if (!contains(member.path, "/" + variant.name + "/")) own[member.path] = {member.path, ""};
    }
    const Contents others = own;
    addUnit(own, installation_, variant);
    for (auto [path, member] : own) {
        if (others.contains(path)) continue;
        if (path.ends_with(".md")) member.bytes = withoutDeadLinks(member.bytes, path, own);
        packed->second.push_back(std::move(member));
    }
    return packed->second;
}

} // namespace warpwise
