// Compilers that are installed in other ways than as one folder.
#include "classroom/grading/visible_tools.h"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/shell_words.h"
#include "levels.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

fs::path writeWrapper(const Folder& folder, const fs::path& name, const fs::path& program) {
    return folder.writeScript(name, "exec " + asTyped(program) + " \"$@\"");
}

bool exposes(const Confinement& confinement, const fs::path& path) {
    return std::ranges::any_of(confinement.readable, [&](const fs::path& seen) { return liesIn(path, seen); });
}

} // namespace

TEST_CASE("Compilers behind wrapper scripts work in confinement", "[confinement]") {
    const Level level = GENERATE(Level::bubblewrap, Level::landlock);
    if (!machineOffers(level)) SKIP("This machine cannot confine at the level " << nameOf(level) << ".");
    const Folder folder;
    const fs::path secret = folder.write("gcc/seed", "1");
    fs::create_directory(folder / "gcc/bin");
    fs::create_symlink(compilerBehind(installation()), folder / "gcc/bin/g++");

    Installation wrapped = installation();
    wrapped.nvcc = writeWrapper(folder, "site/bin/nvcc", nvccBehind(installation()));
    wrapped.cxx = writeWrapper(folder, "site/bin/g++", folder / "gcc/bin/g++");
    CHECK(chooseConfinement(wrapped, {level}, {secret}).level == level);
}

TEST_CASE("A profile and binutils that lie elsewhere are shown, and their neighbours are not", "[confinement]") {
    const Folder folder;
    const fs::path profile = fs::canonical(folder.write("etc/nvcc.profile", ""));
    const fs::path assembler = folder.writeScript("binutils/bin/as", "");
    fs::create_directories(folder / "kit/bin");
    fs::create_symlink(profile, folder / "kit/bin/nvcc.profile");

    Installation scattered = installation();
    scattered.nvcc = folder.writeScript("site/bin/nvcc", "echo '#$ _HERE_='" + asTyped(folder / "kit/bin") + " >&2");
    scattered.cxx = folder.writeScript("site/bin/g++", "echo " + asTyped(assembler));
    const Confinement confinement = describeMachine(scattered);
    CHECK(exposes(confinement, profile));
    CHECK(exposes(confinement, assembler));
    CHECK_FALSE(exposes(confinement, profile.parent_path() / "shadow"));
    CHECK_FALSE(exposes(confinement, folder / "kit/notes"));
}

TEST_CASE("A compiler that fails only in confinement is quoted", "[confinement]") {
    const Level level = confinementAt(Level::landlock).level;
    const Folder folder;
    Installation fussy = installation();
    fussy.nvcc = folder.writeScript("site/bin/nvcc", "echo 'Load the module first' >&2; exit 1");
    CHECK_THROWS_WITH(chooseConfinement(fussy, {level}, {}), ContainsSubstring("Load the module first"));
}
