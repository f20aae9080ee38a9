#include "loop/small_course.h"

#include <fcntl.h>

#include "base/descriptor.h"

namespace warpwise::testing {
namespace {

constexpr const char* page = R"(# A lesson

## Self-test

**1.** True or false: `cudaFree` is optional.

<details><summary>Answer</summary>
<!-- answer: false | not so -->

It would leak.

</details>

**2.** Explain why.

<details><summary>Answer</summary>

Memory is scarce.

</details>

## Exercise

<details><summary>Hint 1: a question</summary>

Who frees it?

</details>

<details><summary>Hint 2: the concept</summary>

Calls come in pairs.

</details>

<details><summary>Hint 3: an outline</summary>

Allocate, then free.

</details>
)";

} // namespace

SmallCourse::SmallCourse() {
    for (const char* part : {"common", "docs", "tools"}) fs::create_symlink(installation().root / part, path() / part);
    for (const std::string name : {"01-first", "02-second"}) {
        write("lessons/" + name + "/README.md", page);
        write("exercises/" + name + "/exercise.toml",
              "format = 1\nfile = \"answer.cu\"\noutput = { file = \"expected.txt\" }\n");
        write("exercises/" + name + "/expected.txt", "");
        write("exercises/" + name + "/answer.cu", skeleton);
        write("exercises/" + name + "/.skeleton/answer.cu", skeleton);
        write("solutions/" + name + "/answer.cu", right);
        write("solutions/" + name + "/README.md",
              "# Solution\n\n<!-- a remark -->\nEach allocation is **freed** once.\n");
    }
}

Command SmallCourse::command(const std::vector<std::string>& arguments, const Variables& variables) const {
    Command inCourse = warpwiseCommand(arguments, variables);
    inCourse.environment["WARPWISE_ROOT"] = path();
    inCourse.environment["WARPWISE_PROGRESS"] = std::nullopt;
    inCourse.folder = path();
    return inCourse;
}

Outcome SmallCourse::run(const std::vector<std::string>& arguments, const Variables& variables) const {
    return runProcess(command(arguments, variables));
}

std::string SmallCourse::replyTo(const std::vector<std::string>& arguments, const std::string& input) const {
    const Descriptor file(open(write("input", input).c_str(), O_RDONLY | O_CLOEXEC));
    Command withInput = command(arguments);
    withInput.input = file.get();
    return runProcess(withInput).out;
}

std::string SmallCourse::standing() const {
    const std::string row = linesOf(run({"progress"}).out).at(0);
    return trim(row.substr(row.rfind("  ")));
}

} // namespace warpwise::testing
