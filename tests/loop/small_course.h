// A course of two tiny lessons in a temporary folder, for commands that change progress and exercises.
#pragma once

#include "support/workbench.h"

namespace warpwise::testing {

struct SmallCourse : Folder {
    static constexpr const char* skeleton = "int main() {\n    // TODO: Allocate, and free.\n    return 1;\n}\n";
    static constexpr const char* leaking = "int main() {\n    void *p;\n    cudaMalloc(&p, 4);\n}\n";
    static constexpr const char* right = "int main() {\n    void *p;\n    cudaMalloc(&p, 4);\n    cudaFree(p);\n}\n";

    SmallCourse();

    Command command(const std::vector<std::string>& arguments, const Variables& variables = {}) const;
    Outcome run(const std::vector<std::string>& arguments, const Variables& variables = {}) const;

    /// The standard output of a command that is given this input.
    std::string replyTo(const std::vector<std::string>& arguments, const std::string& input) const;

    /// What `make progress` says of the first exercise.
    std::string standing() const;

    fs::path answer = path() / "exercises/01-first/answer.cu";
    fs::path progressFile = path() / ".warpwise/progress.json";
};

} // namespace warpwise::testing
