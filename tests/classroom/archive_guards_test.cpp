// Whatever one student's archive does, it stays in its folder and within bounds, and the next student is unharmed.
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "downloads.h"
#include "grader/settings.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

Taken besideAnHonestStudent(const std::string& archive, const std::string& name = "ann.zip") {
    return {{{name, archive}, {"bo/add.cu", "b"}}, true};
}

void checkRefused(const std::string& archive, const std::string& reason, const std::string& name = "ann.zip") {
    const Taken taken = besideAnHonestStudent(archive, name);
    CHECK(taken.summary().starts_with("ann: 08?"));
    CHECK(taken.summary().ends_with(" | bo: 08=b"));
    CHECK_THAT(taken.intake.handins.at(0).doubts.at("08"), ContainsSubstring(reason));
    CHECK(taken.noticesFor("ann").size() < 5000);
}

std::vector<RawMember> many(int count, const std::string& ending, const std::string& bytes = "") {
    std::vector<RawMember> members;
    members.reserve(count);
    for (int i = 0; i < count; ++i) members.push_back({std::to_string(i) + ending, bytes});
    return members;
}

} // namespace

TEST_CASE("no path leads out of a student's folder", "[intake][archives]") {
    const Folder outside;
    const fs::path canary = outside.write("add.cu", "canary");
    const std::string climb = "../../../../../../.." + canary.string();
    const Taken taken({{"ann/../bo/add.cu", "forged"},
                       {"ann/..\\bo\\scale.cu", "forged"},
                       {"ann/x.zip", zipOf({{climb, "x"}, {canary, "x"}, {"C:\\add.cu", "x"}})},
                       {canary, "x"},
                       {"bo/add.cu", "#include \"../a.h\""},
                       {"bo/a.h", "h"}},
                      true);
    CHECK(taken.summary() == "ann: 08? 09? | bo: 08=#include \"elsewhere-1/a.h\"");
    CHECK(readFile(canary) == "canary");
    CHECK(linesOf(trim(taken.noticesFor("ann"))).size() == 5);
    CHECK_THAT(taken.noticesFor(""), ContainsSubstring(canary));
    CHECK(std::distance(fs::recursive_directory_iterator(taken.staging.path()), {}) == 5);
}

TEST_CASE("no link is followed, and no FIFO opened", "[intake][archives]") {
    const Folder folder;
    const fs::path canary = folder.write("secret/add.cu", "canary");
    folder.write("class/bo/add.cu", "b");
    folder.write("class/cy.zip", zipOf({{"add.cu", canary, 0120777}}));
    fs::create_directory(folder / "class/ann");
    fs::create_symlink(canary, folder / "class/ann/add.cu");
    fs::create_symlink(canary, folder / "class/bo/secret.h");
    fs::create_directory_symlink(folder / "secret", folder / "class/ann/more");
    fs::create_directory_symlink(folder / "secret", folder / "class/di");
    REQUIRE(mkfifo((folder / "class/ann/scale.cu").c_str(), 0600) == 0);

    const Taken taken(folder / "class");
    CHECK(taken.summary() == "ann: 08? 09? | bo: 08=b | cy: 08? 09?");
    CHECK_FALSE(fs::exists(taken.intake.handins[1].answers.at("08").file.parent_path() / "secret.h"));
    CHECK_THAT(taken.noticesFor("ann"),
               ContainsSubstring("more is a link") && ContainsSubstring("not an ordinary file"));
    CHECK_THAT(taken.noticesFor("cy"), ContainsSubstring("is a link"));
    CHECK_THAT(taken.noticesFor(""), ContainsSubstring("di was not used"));
}

TEST_CASE("damage, passwords and false sizes end in a notice", "[intake][archives]") {
    checkRefused("not a zip", "is damaged, or is not an archive");
    checkRefused("", "is damaged, or is not an archive");
    checkRefused(zipOf({{"add.cu", "a"}}).substr(0, 60), "is damaged");
    checkRefused(zipOf({{.path = "add.cu", .bytes = "a", .flags = 1}}), "password");
    checkRefused(zipOf({{.path = "add.cu", .bytes = "a", .crcError = 1}}), "add.cu is damaged");
    checkRefused(zipOf({{.path = "add.cu", .bytes = "a", .statedSize = 9, .repeats = 99999}}), "add.cu is damaged");
    checkRefused(zipOf({{.path = "add.cu", .bytes = "a", .statedSize = 2'000'000'000}}), "add.cu is damaged");
    checkRefused(zipOf({{.path = "add.cu", .bytes = "", .statedSize = 5}}), "is damaged");
}

TEST_CASE("expansion, nesting and numbers are bounded", "[intake][archives]") {
    checkRefused(zipOf({{.path = "in.zip", .bytes = "a", .statedSize = 600 << 20}}), "too large to unpack");
    checkRefused(zipOf(many(20'001, ".txt")), "too many files");
    checkRefused(zipOf(many(150, std::string(60'000, 'n'))), "too many files");
    checkRefused(zipOf(many(200, ".zip", zipOf({{"a.txt", ""}}))), "one archive too many");
    checkRefused(zipOf({{replaceAll(std::string(5000, 'd'), "d", "d/") + "add.cu", "a"}}), "too deep");
    std::string nest = zipOf({{"add.cu", "a"}});
    for (int i = 0; i < 4; ++i) nest = zipOf({{"in.zip", nest}});
    checkRefused(nest, "too many archives");
}

TEST_CASE("a huge source reaches the grader as too large, and an empty one as empty", "[intake][archives]") {
    const Taken taken = besideAnHonestStudent(
        zipOf({{.path = "add.cu", .bytes = std::string(mebibyte, ' '), .repeats = 20}, {"scale.cu", ""}}));
    CHECK(fs::file_size(taken.intake.handins.at(0).answers.at("08").file) == sourceLimit + 1);
    CHECK(fs::file_size(taken.intake.handins.at(0).answers.at("09").file) == 0);
}

TEST_CASE("an archive with bytes changed at random gives the true answer or a notice", "[intake][archives]") {
    const std::string source = "__global__ void add() { add add add add }";
    const std::string name = GENERATE("ann.zip", "ann.tar.gz", "ann.tar.xz", "ann.7z");
    const std::vector<RawMember> members = {{"hw/add.cu", source}, {"in.zip", zipOf({{"notes.txt", "n"}})}};
    const std::string whole = name == "ann.zip" ? zipOf(members) : archiveOf(name, members);
    std::mt19937 random(5);
    for (int round = 0; round < 200; ++round) {
        std::string damaged = whole;
        for (int i = 0; i <= round % 3; ++i) damaged[random() % whole.size()] = static_cast<char>(random());
        const Taken taken = besideAnHonestStudent(damaged, name);
        const Handin& ann = taken.intake.handins.at(0);
        const bool isExplained = !ann.doubts.empty() || !taken.noticesFor("ann").empty();
        CHECK((ann.answers.empty() ? isExplained : readFile(ann.answers.at("08").file) == source));
        CHECK(taken.summary().ends_with("bo: 08=b"));
    }
}

TEST_CASE("an unreadable download is an error that names it", "[intake][archives]") {
    const Folder folder;
    CHECK_THROWS_WITH(Taken(folder / "gone.zip"), ContainsSubstring("gone.zip cannot be read"));
    CHECK_THROWS_WITH(Taken(folder.write("page.zip", "<html>")), ContainsSubstring("page.zip is damaged"));
}

TEST_CASE("every usual kind of archive is read: as an upload, nested, and as the download", "[intake][archives]") {
    const std::string kind = GENERATE(".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".7z", ".zip");
    const std::string upload =
        archiveOf("a" + kind, {{"./hw/add.cu", "a"}, {"in" + kind, archiveOf("a" + kind, {{"scale.cu", "s"}})}});
    CHECK(besideAnHonestStudent(upload, "ann" + kind).summary() == "ann: 08=a 09=s | bo: 08=b");
    CHECK(Taken({{"ann_401_9001_hw" + kind, upload}}, false).summary() == "ann_401: 08=a 09=s");
    checkRefused(upload.substr(0, std::min<std::size_t>(upload.size() / 2, 600)), "is damaged", "ann" + kind);

    const Folder folder;
    const std::string download = archiveOf("a" + kind, {{"lab/ann" + kind, upload}, {"lab/bo/add.cu", "b"}});
    CHECK(Taken(folder.write("all" + kind, download)).summary() == "ann: 08=a 09=s | bo: 08=b");
}

TEST_CASE("a rar, a lone compressed file, and a tar that Canvas renamed are read", "[intake][archives]") {
    CHECK(besideAnHonestStudent(rarOf("hw\\add.cu", "a"), "ann.rar").summary() == "ann: 08=a | bo: 08=b");
    CHECK(Taken({{"ann_401_9001_add-1.cu.gz", archiveOf("a.cu.gz", {{"x", "a"}})},
                 {"ann_401_9002_hw.tar-1.gz", archiveOf("a.tgz", {{"scale.cu", "s"}})}},
                true)
              .summary() == "ann_401: 08=a 09=s");
}

TEST_CASE("a tar has the guards that a zip has", "[intake][archives]") {
    checkRefused(archiveOf("a.tar", {{"add.cu", "/etc/hostname", 0120777}}), "is a link", "ann.tar");
    checkRefused(archiveOf("a.tar", {{"add.cu", "", 0010644}}), "not an ordinary file", "ann.tar");
    checkRefused(archiveOf("a.tar", {{"../bo/add.cu", "forged"}}), "leads out", "ann.tar");
    checkRefused(archiveOf("a.tgz", many(20'001, ".txt")), "too many files", "ann.tgz");
    const RawMember bomb{.path = "zeros", .bytes = std::string(mebibyte, '\0'), .repeats = 513};
    checkRefused(archiveOf("a.tgz", {bomb}), "too large to unpack", "ann.tgz");
}

TEST_CASE("a zip's index is bounded before it is in memory", "[intake][archives]") {
    checkRefused(zipOf(many(60'000, std::string(150, 'n'))), "too many files");
}

TEST_CASE("one damaged file in the download harms no other student", "[intake][archives]") {
    std::string zip = zipOf({{"ann/add.cu", "a a a a a a a a"}, {"bo/add.cu", "b"}});
    zip[zip.find("ann/add.cu") + 10] = '\xFF';
    const Folder folder;
    CHECK(Taken(folder.write("all.zip", zip)).summary() == "ann: 08? | bo: 08=b");
}

TEST_CASE("a full temporary disk stops the run, and is never the student's fault", "[intake][archives]") {
    const Folder folder;
    folder.write("class/ann.zip", zipOf({{"add.cu", "a"}, {"notes.txt", std::string(100'000, 'n')}}));
    folder.write("class/bo/add.cu", "b");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{50'000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    std::string error;
    try {
        const Taken taken(folder / "class");
    } catch (const std::system_error& failure) {
        error = failure.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    CHECK_THAT(error, ContainsSubstring("Could not unpack an archive into"));
}
