// clangd reads the course's CUDA files without complaint, and still sees a mistake.
#include <system_error>

#include <catch2/catch_test_macros.hpp>

#include "support/workbench.h"

namespace warpwise::testing {
namespace {

Outcome checkWithClangd(const fs::path& original) {
    const Folder folder;
    fs::copy(original.parent_path(), folder / ".");
    folder.write(".clangd", readFile(installation().root / ".clangd"));
    folder.write("build/compile_flags.txt", readFile(installation().build / "compile_flags.txt"));
    const fs::path file = folder / original.filename();
    try {
        return runProcess({.arguments = {"clangd", "--check=" + file.string(), "--check-lines=1"}});
    } catch (const std::system_error&) {
        SKIP("clangd is not installed.");
    }
    return {};
}

} // namespace

TEST_CASE("clangd understands the lessons") {
    for (const char* lesson : {"08", "23", "27", "30"}) {
        const Outcome outcome =
            checkWithClangd(loadLesson(findUnit(installation().root, lesson).lessonFolder()).program);
        INFO(outcome.err);
        CHECK(outcome.succeeded());
    }
    const Folder folder;
    const fs::path mistaken = folder.write("answer.cu", "__global__ void k(int *a) { a[threadIdx.w] = 0; }");
    CHECK(contains(checkWithClangd(mistaken).err, "no member named 'w'"));
}

} // namespace warpwise::testing
