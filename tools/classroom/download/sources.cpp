#include "classroom/download/sources.h"

#include <algorithm>
#include <cctype>

#include "base/source_text.h"
#include "classroom/spelling.h"
#include "grader/settings.h"
#include "grader/source_set.h"

namespace warpwise {
namespace {

using Exercises = std::vector<const AssignedExercise*>;
using Names = std::set<std::string>;

constexpr std::size_t mostFilesRead = 500;
constexpr std::size_t longestParameters = 2000;

const Names sourceExtensions = {".cu", ".cuda", ".cpp", ".cc", ".cxx", ".c"};
const Names textExtensions = {"", ".txt", ".md", ".html", ".htm", ".rtf", ".ipynb", ".url", ".webloc"};
const Names documentExtensions = {".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".png", ".jpg", ".jpeg", ".heic"};

bool isWordCharacter(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Without comments, and with a space only where it parts two words.
std::string codeOf(const std::string& text) {
    std::string code;
    bool isApart = false;
    for (const char c : withoutComments(text)) {
        const bool isSpace = std::isspace(static_cast<unsigned char>(c)) != 0;
        if (isApart && !code.empty() && isWordCharacter(code.back()) && isWordCharacter(c)) code += ' ';
        if (!isSpace) code += c;
        isApart = isSpace;
    }
    return code;
}

/// Whether the code has `function(...){`.
bool defines(const std::string& code, const std::string& function) {
    for (std::size_t at = code.find(function + "("); at != std::string::npos; at = code.find(function + "(", at + 1)) {
        if (at > 0 && isWordCharacter(code[at - 1])) continue;
        int depth = 0;
        for (std::size_t i = at + function.size(); i < std::min(code.size(), at + longestParameters); ++i) {
            depth += code[i] == '(' ? 1 : code[i] == ')' ? -1 : 0;
            if (depth > 0) continue;
            if (code[i + 1] == '{' || std::isalpha(static_cast<unsigned char>(code[i + 1])) != 0) return true;
            at = i; // What lies within a call's brackets is no definition.
            break;
        }
        if (depth > 0) at += longestParameters;
    }
    return false;
}

/// What is kept of a file's text. As it stands, it describes a file that was not read.
struct Contents {
    bool isText = true;
    bool startsLikeCode = false;
    bool isStarted = true;
    bool hasKernel = false;
    bool hasLink = false;
    Names functions; ///< Those that it defines, of main and the exercises'.
    Names includes;  ///< In lower case, and without their folders.
};

Contents contentsOf(const std::string& text, const std::vector<Wanted>& wanted) {
    const std::string code = codeOf(text);
    Contents contents;
    contents.isText = text.find('\0') == std::string::npos && !text.starts_with("%PDF") && !text.starts_with("{\\rtf");
    contents.startsLikeCode = code.starts_with("#include") || code.starts_with("#define") || code.starts_with("#if");
    contents.isStarted = !code.empty();
    contents.hasKernel = contains(text, "__global__");
    contents.hasLink = contains(text, "://");
    if (defines(code, "main")) contents.functions.insert("main");
    for (const Wanted& one : wanted) {
        if (one.handedOut.contains(code)) contents.isStarted = false;
        for (const std::string& function : one.functions) {
            if (defines(code, function)) contents.functions.insert(function);
        }
    }
    for (const std::string& name : includesIn(text)) {
        contents.includes.insert(asciiLower(shortened(fs::path(name).filename(), 255)));
    }
    return contents;
}

/// Keeps those that pass, unless none does.
void prefer(Exercises& exercises, const auto& passes) {
    if (std::ranges::any_of(exercises, passes)) std::erase_if(exercises, std::not_fn(passes));
}

class Surveyor {
public:
    Surveyor(const Assignment& assignment, const std::vector<Wanted>& wanted, const SentFiles& sent)
        : assignment_(assignment), wanted_(wanted) {
        for (const AssignedExercise& exercise : assignment.exercises) all_.push_back(&exercise);
        for (const SentFile& file : sent.files) {
            if (!isCourseFile(assignment, file, sent.hasCourseFiles)) add(file);
        }
    }

    Survey survey() {
        for (const Source& source : sources_) assign(source);
        // Where nothing else was sent, a document, a picture or a link is likely to be the student's work.
        if (std::ranges::none_of(survey_.candidates, &Candidate::isStarted)) {
            for (const Source& source : sources_) {
                const bool isDocument = documentExtensions.contains(extensionOf(source.file->name));
                const bool isNote = source.contents.hasLink && textExtensions.contains(extensionOf(source.file->name));
                if (isDocument || isNote || source.file->upload->isTyped) suspect(source, all_, whyNoSource(source));
            }
        }
        return std::move(survey_);
    }

private:
    struct Source {
        const SentFile* file;
        std::vector<std::string> spellings;
        Exercises named;
        Contents contents{};
        bool isOverLimit = false;
    };

    void add(const SentFile& file) {
        Source& source =
            sources_.emplace_back(Source{&file, spellingsOf(file.name), exercisesNamedBy(assignment_, file.name)});
        const std::string extension = extensionOf(file.name);
        const bool mayHoldCode = sourceExtensions.contains(extension) || textExtensions.contains(extension) ||
                                 isHeader(file.name) || !source.named.empty() || file.upload->isTyped ||
                                 contains(file.name, ".cu") || extension.starts_with(".in");
        if (!mayHoldCode) return;
        source.isOverLimit = read_.size() >= (source.named.empty() ? 1 : 2) * mostFilesRead;
        if (source.isOverLimit) return;
        read_.push_back(sources_.size() - 1);
        try {
            source.contents = contentsOf(sourceText(file.entry.read(sourceLimit)), wanted_);
        } catch (const Unreadable&) {
            return; // Its name must do. If it is chosen, reading it again gives the notice.
        }
        included_.insert(source.contents.includes.begin(), source.contents.includes.end());
    }

    static bool isAmong(const Source& source, const Names& includes) {
        return std::ranges::any_of(source.spellings, [&](const std::string& name) { return includes.contains(name); });
    }

    /// Those of the file, and of the files that it includes.
    Names functionsOf(const Source& source) const {
        Contents whole = source.contents;
        for (int depth = 0; depth < 4 && !whole.includes.empty(); ++depth) {
            Names deeper;
            for (const std::size_t index : read_) {
                const Source& other = sources_[index];
                if (!isAmong(other, whole.includes)) continue;
                whole.functions.insert(other.contents.functions.begin(), other.contents.functions.end());
                deeper.insert(other.contents.includes.begin(), other.contents.includes.end());
            }
            whole.includes = std::move(deeper);
        }
        return whole.functions;
    }

    void assign(const Source& source) {
        const SentFile& file = *source.file;
        const Names functions = functionsOf(source);
        const auto isDefined = [&](const AssignedExercise* exercise) {
            const Wanted& one = *std::ranges::find(wanted_, exercise, &Wanted::exercise);
            return std::ranges::find_first_of(one.functions, functions) != one.functions.end();
        };
        const std::string around = exerciseAround(assignment_, file);
        const auto isAround = [&](const AssignedExercise* exercise) { return exercise->unit.number() == around; };

        // What a file defines outweighs its name, since names get swapped.
        Exercises exercises = source.named;
        if (std::ranges::none_of(exercises, isDefined) && std::ranges::any_of(all_, isDefined)) exercises = all_;
        prefer(exercises, isDefined);
        prefer(exercises, isAround);
        prefer(exercises, [&](const AssignedExercise* exercise) { return isNumbered(file, exercise); });

        if (exercises.empty()) return suspectUnassigned(source, around);
        const AssignedExercise* exercise = exercises.front();
        const Sign sign = signOf(source, *exercise, isDefined(exercise));
        const bool hasOwnName = std::ranges::count(source.spellings, asciiLower(exercise->fileName)) > 0;
        const bool isCuda = extensionOf(source.spellings.back()) == ".cu";
        const bool isProgram = functions.contains("main") && isDefined(exercise);
        const std::string extension = extensionOf(file.name);
        const bool isCode = sourceExtensions.contains(extension) || isCuda ||
                            ((extension.empty() || extension == ".txt") && source.contents.startsLikeCode);
        const bool isPart = isAmong(source, included_) && !functions.contains("main");
        const bool isHidden =
            std::ranges::any_of(file.folders, [](const std::string& f) { return f.starts_with('.'); });

        // A lab's file is no whole program, and may be a header.
        const bool isFileOfLab = hasOwnName && std::ranges::find(wanted_, exercise, &Wanted::exercise)->isLab;

        std::string problem;
        if (file.upload->isTyped || !source.contents.isText || !(isCode || isFileOfLab)) {
            problem = whyNoSource(source);
        } else if (liesInCourseFolder(file)) {
            problem = "lies in a folder called .skeleton, lessons or solutions, where nothing is graded";
        } else if (!around.empty() && std::ranges::none_of(all_, isAround)) {
            problem = "lies in the folder of an exercise that is not assigned";
        } else if (exercises.size() > 1) {
            problem = "could answer several exercises, and no folder says which";
        } else if ((isPart && !isFileOfLab) || !(hasOwnName || isProgram || (isCuda && sign != Sign::function))) {
            problem = "is not a whole program for this exercise";
        } else if (hasOwnName || !isHidden) {
            survey_.candidates.push_back({&file, exercise, sign, isAround(exercise), source.contents.isStarted});
        }
        if (!problem.empty()) suspect(source, exercises, problem);
        if (source.contents.isStarted && isCuda && std::ranges::count(source.named, exercise) == 0) {
            suspect(source, source.named, "is named like this exercise, but answers another");
        }
    }

    static bool isNumbered(const SentFile& file, const AssignedExercise* exercise) {
        const std::string number = exercise->unit.number();
        return hasWords(file.name, number) || (number.starts_with('0') && hasWords(file.name, number.substr(1)));
    }

    static Sign signOf(const Source& source, const AssignedExercise& exercise, bool isDefined) {
        const SentFile& file = *source.file;
        for (const std::string& name : {file.name, file.nameAsSent}) {
            if (name == exercise.fileName) return Sign::name;
            if (asciiLower(name) == asciiLower(exercise.fileName)) return Sign::nameInOtherCase;
        }
        if (std::ranges::count(source.named, &exercise) == 0) return Sign::function;
        const bool isSpelling = std::ranges::count(source.spellings, asciiLower(exercise.fileName)) > 0;
        return isDefined || isSpelling ? Sign::alteredName : Sign::nameAlone;
    }

    void suspectUnassigned(const Source& source, const std::string& around) {
        const SentFile& file = *source.file;
        const Contents& contents = source.contents;
        const bool isCuda = extensionOf(source.spellings.back()) == ".cu" || contents.hasKernel;
        if (liesInCourseFolder(file) || !(isCuda || (file.upload->isTyped && contents.hasLink))) return;
        Exercises exercises = all_;
        std::erase_if(exercises, [&](const auto* one) { return !around.empty() && one->unit.number() != around; });
        prefer(exercises, [&](const AssignedExercise* exercise) { return isNumbered(file, exercise); });
        suspect(source, exercises,
                file.upload->isTyped ? whyNoSource(source)
                : source.isOverLimit ? "is one source too many to look into"
                                     : "shows neither by its name nor by its functions which exercise it answers");
    }

    static std::string whyNoSource(const Source& source) {
        return source.file->upload->isTyped ? "is text or a link, and not a file" : "is not a CUDA source file";
    }

    void suspect(const Source& source, const Exercises& exercises, const std::string& problem) {
        const bool isKnown = std::ranges::any_of(survey_.suspects, [&](const Suspect& known) {
            return known.file == source.file && known.exercises == exercises;
        });
        // A typed link has no code left once it is read as C++.
        const bool isWork = source.contents.isStarted || source.file->upload->isTyped;
        if (isWork && !isKnown && !exercises.empty()) survey_.suspects.push_back({source.file, exercises, problem});
    }

    const Assignment& assignment_;
    const std::vector<Wanted>& wanted_;
    Exercises all_;
    std::vector<Source> sources_;
    std::vector<std::size_t> read_; ///< Places in sources_.
    Names included_;
    Survey survey_;
};

/// A lab's, unless some exercise asks the student for a file of that name.
bool isGivenFile(const Assignment& assignment, const SentFile& file, const std::string& around) {
    const std::vector<std::string> spellings = spellingsOf(file.name);
    const auto isSent = [&](const std::string& name) {
        return std::ranges::count(spellings, asciiLower(fs::path(name).filename())) > 0;
    };
    bool isGiven = false;
    for (const AssignedExercise& exercise : assignment.exercises) {
        if (!around.empty() && around != exercise.unit.number()) continue;
        if (isSent(exercise.fileName) || std::ranges::any_of(exercise.moreFiles, isSent)) return false;
        isGiven = isGiven || std::ranges::any_of(exercise.givenFiles, isSent);
    }
    return isGiven;
}

} // namespace

std::vector<Wanted> wantedBy(const Assignment& assignment) {
    std::vector<Wanted> wanted;
    for (const AssignedExercise& assigned : assignment.exercises) {
        const Exercise exercise = loadExercise(assigned.unit.exerciseFolder());
        Wanted one{&assigned, {}, {codeOf(sourceText(readFile(exercise.skeleton)))}};
        one.isLab = exercise.lab.has_value();
        std::error_code unvaried;
        for (const fs::path& root :
             fs::directory_iterator(assignment.variantsFolder() / assigned.unit.name, unvaried)) {
            const fs::path skeleton = root / exercise.skeleton.lexically_relative(assigned.unit.root);
            if (fs::exists(skeleton)) one.handedOut.insert(codeOf(sourceText(readFile(skeleton))));
        }
        for (const Signature& function : exercise.functions) one.functions.push_back(function.name);
        std::error_code absent;
        for (const fs::directory_entry& entry : fs::directory_iterator(assigned.unit.lessonFolder(), absent)) {
            if (entry.path().extension() == ".cu") one.handedOut.insert(codeOf(sourceText(readFile(entry.path()))));
        }
        wanted.push_back(std::move(one));
    }
    return wanted;
}

Survey surveySources(const Assignment& assignment, const std::vector<Wanted>& wanted, const SentFiles& sent) {
    return Surveyor(assignment, wanted, sent).survey();
}

Exercises exercisesNamedBy(const Assignment& assignment, const std::string& name) {
    Exercises exercises;
    for (const std::string& spelling : spellingsOf(name)) {
        for (const AssignedExercise& exercise : assignment.exercises) {
            if (asciiLower(exercise.fileName) == spelling) exercises.push_back(&exercise);
        }
        if (!exercises.empty()) return exercises;
    }
    for (const AssignedExercise& exercise : assignment.exercises) {
        if (hasWords(name, fs::path(exercise.fileName).stem())) exercises.push_back(&exercise);
    }
    return exercises;
}

std::string exerciseAround(const Assignment& assignment, const SentFile& file) {
    for (std::size_t i = file.folders.size(); i-- > 0;) {
        std::string folder = asciiLower(file.folders[i]);
        std::string number = folder.substr(0, folder.find('-'));
        if (!isDigits(number)) continue;
        for (const AssignedExercise& exercise : assignment.exercises) {
            if (folder == asciiLower(exercise.unit.name) || folder == exercise.unit.number()) return number;
        }
        if (i == 0 || asciiLower(file.folders[i - 1]) != "exercises") continue;
        if (yieldsItsNumber(folder)) return folder; // It is not assigned, though its number may be.
        return number.size() == 1 ? "0" + number : number;
    }
    return "";
}

bool isCourseFile(const Assignment& assignment, const SentFile& file, bool isInCheckout) {
    const std::string number = exerciseAround(assignment, file);
    if (isGivenFile(assignment, file, number)) return true;
    if (number.empty()) return false;
    if (std::ranges::count(file.folders, "cases") > 0 && !isHeader(file.name) && extensionOf(file.name) != ".cu")
        return true;
    const bool isAssigned = std::ranges::any_of(
        assignment.exercises, [&](const AssignedExercise& exercise) { return exercise.unit.number() == number; });
    return (isInCheckout && !isAssigned) || file.folders.back() == ".skeleton" || file.name == "exercise.toml" ||
           file.name == "trials.cpp" || file.name == "expected.txt";
}

bool liesInCourseFolder(const SentFile& file) {
    return std::ranges::any_of(file.folders, [](const std::string& folder) {
        const std::string name = asciiLower(folder);
        return name == ".skeleton" || name == "lessons" || name == "solutions";
    });
}

} // namespace warpwise
