// quiz-NN: a lesson's self-test, one question at a time.
#include <unistd.h>

#include <stdexcept>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/keyboard.h"
#include "cli/views.h"
#include "grader/course/lesson_page.h"

namespace warpwise {

int quizCommand(const Installation& installation, const Options& options) {
    Screen screen;
    const Style style = Style::of(STDOUT_FILENO);
    const Unit unit = Student(installation, screen).unitFor(options.lesson);
    const std::vector<Question> questions = LessonPage::of(unit).questions;
    if (questions.empty()) throw std::runtime_error("Lesson " + unit.number() + " has no self-test.");

    fmt::print("{}   self-test\n", style.strong(unit.label()));
    int number = 0;
    int marked = 0;
    int right = 0;
    bool hasInput = true;
    for (const Question& question : questions) {
        fmt::print("\n  {}\n\n{}", style.strong(fmt::format("Question {} of {}", ++number, questions.size())),
                   indented(question.text));
        const std::optional<std::string> reply = hasInput ? ask("\n  Your answer: ") : std::nullopt;
        hasInput = reply.has_value();
        if (!hasInput) continue; // An answer is shown only to someone who has had a go.

        std::string mark = "Compare your answer with this:";
        if (!question.acceptedReplies.empty()) {
            const bool isRight = question.accepts(*reply);
            ++marked;
            right += isRight ? 1 : 0;
            mark = isRight ? style.good("Right.") : style.caution("Not quite.");
        }
        fmt::print("\n  {}\n{}", mark, indented(question.answer));
    }
    if (marked > 0) fmt::print("\n  You got {} of {} right.\n", right, counted(marked, "marked question"));
    if (!hasInput) {
        fmt::print("\n  The input ended. The answers are in {}.\n",
                   installation.shown(unit.lessonFolder() / "README.md"));
    }
    return 0;
}

} // namespace warpwise
