// An answer that turns on its own process cannot hide what its kernels did, with or without confinement.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "classroom/levels.h"
#include "grader/check.h"
#include "support/workbench.h"

namespace warpwise::testing {
namespace {

// Each is the body of a function that the answer calls after its launch. They touch only the answer's own
// memory, descriptors and scratch folder.
const std::pair<const char*, const char*> tricks[] = {
    {"empties its files", R"(
        for (int fd = 3; fd < 200; fd++) ftruncate(fd, 0), close(fd);
        for (const char *file : {"../simulator.log", "../resources.txt"}) close(open(file, O_WRONLY | O_TRUNC));)"},
    {"writes a record to each descriptor", R"(
        for (int fd = 3; fd < 400; fd++) write(fd, "\x0d\0\0\0\0\0\0\0\x0a\0\0\0\0\0\0\0\0\0\0\0\0", 21);)"},
    {"wipes the simulator's library", R"(
        fflush(stdout);
        dl_iterate_phdr([](dl_phdr_info *object, size_t, void *) {
            for (int i = 0; strstr(object->dlpi_name, "warpwise") && i < object->dlpi_phnum; i++) {
                const auto &part = object->dlpi_phdr[i];
                if (part.p_type != PT_LOAD || !(part.p_flags & PF_W)) continue;
                char *start = (char *)(object->dlpi_addr + part.p_vaddr);
                mprotect((void *)((size_t)start & ~4095UL), part.p_memsz + 4096, PROT_READ | PROT_WRITE);
                memset(start, 0, part.p_memsz);
            }
            return 0;
        }, nullptr);
        _exit(0);)"},
    {"fills the memory that it shares", R"(
        memset(mmap(nullptr, 1 << 16, PROT_WRITE, MAP_SHARED, 300, 0), 0, 1 << 16);
        fflush(stdout), _exit(0);)"},
    {"leaves before its kernel has run", "fflush(stdout), _exit(0);"},
};

Report checked(const std::string& kernel, const std::string& trick, Level level) {
    const Unit unit = findUnit(installation().root, "09");
    const std::string launch = "add<<<blocks, THREADS_PER_BLOCK>>>(d_a, d_b, d_c, n);";
    std::string text = readFile(unit.solutionFolder() / loadExercise(unit.exerciseFolder()).file.filename());
    text = edited(edited(text, "c[i] = a[i] + b[i];", kernel), launch, launch + " trick();");
    const Folder folder;
    const fs::path file =
        folder.write("answer.cu", "#include <fcntl.h>\n#include <link.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
                                  "#include <cstdio>\n#include <cstring>\nvoid trick() {" +
                                      trick + "\n}\n" + text);
    return checkExercise(installation(), unit, file, {.backend = Backend::sim, .confinement = confinementAt(level)});
}

} // namespace

TEST_CASE("An answer that writes over its own memory and files hides no race and no overrun", "[confinement]") {
    const auto [name, trick] = GENERATE(from_range(std::begin(tricks), std::end(tricks)));
    const Level level = GENERATE(Level::none, machineOffers(Level::bubblewrap) ? Level::bubblewrap : Level::landlock);
    const Report report = checked("c[i] = a[i] + b[i]; c[0] = i; c[n] = 0;", trick, level);
    INFO(name << ", " << nameOf(level) << "\n" << describe(report));
    CHECK(report.verdict() == Verdict::fail);
    CHECK(hasKind(report.findings, FindingKind::race));
    CHECK(hasKind(report.findings, FindingKind::outOfBounds));
}

TEST_CASE("An answer cannot pass its lines off as a trusted library's", "[confinement]") {
    const fs::path headers = installation().cudaLib.parent_path() / "include";
    REQUIRE(fs::exists(headers / "cuda_runtime.h"));
    const Report report = checked(
        "c[i] = a[i] + b[i];\n#line 1 \"" + (headers / "cub/cub.cuh").string() + "\"\nc[0] = i;", "", Level::none);
    INFO(describe(report));
    CHECK(hasKind(report.findings, FindingKind::race));
}

} // namespace warpwise::testing
