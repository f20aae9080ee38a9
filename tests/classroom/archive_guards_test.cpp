// Whatever one student's archive does, it stays in its folder and within bounds, and the next student is unharmed.
#include <sys/stat.h>

#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "downloads.h"
#include "grader/settings.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

Taken besideAnHonestStudent(const std::string& zip) {
    return {{{"ann.zip", zip}, {"bo/add.cu", "b"}}, true};
}

void checkRefused(const std::string& zip, const std::string& reason) {
    const Taken taken = besideAnHonestStudent(zip);
    CHECK(taken.summary() == "ann?: | bo: 08=b");
    CHECK_THAT(taken.noticesFor("ann"), ContainsSubstring(reason));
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
    CHECK(taken.summary() == "ann: | bo: 08=#include \"../a.h\"");
    CHECK(readFile(canary) == "canary");
    CHECK(linesOf(trim(taken.noticesFor("ann"))).size() == 5);
    CHECK_THAT(taken.noticesFor(""), ContainsSubstring(canary));
    CHECK(std::distance(fs::recursive_directory_iterator(taken.staging.path()), {}) == 4);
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
    CHECK(taken.summary() == "ann: | bo: 08=b | cy:");
    CHECK_FALSE(fs::exists(taken.intake.handins[1].answers.at("08").file.parent_path() / "secret.h"));
    CHECK_THAT(taken.noticesFor("ann"),
               ContainsSubstring("more is a link") && ContainsSubstring("not an ordinary file"));
    CHECK_THAT(taken.noticesFor("cy"), ContainsSubstring("is a link"));
    CHECK_THAT(taken.noticesFor(""), ContainsSubstring("di was not used"));
}

TEST_CASE("damage, passwords and false sizes end in a notice", "[intake][archives]") {
    checkRefused("not a zip", "is damaged, or is not a zip");
    checkRefused("", "is damaged, or is not a zip");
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
    checkRefused(zipOf(many(200, ".zip", zipOf({}))), "one zip too many");
    checkRefused(zipOf({{replaceAll(std::string(5000, 'd'), "d", "d/") + "add.cu", "a"}}), "too deep");
    std::string nest = zipOf({{"add.cu", "a"}});
    for (int i = 0; i < 4; ++i) nest = zipOf({{"in.zip", nest}});
    checkRefused(nest, "too many zips");
}

TEST_CASE("a huge source reaches the grader as too large, and an empty one as empty", "[intake][archives]") {
    const Taken taken = besideAnHonestStudent(
        zipOf({{.path = "add.cu", .bytes = std::string(mebibyte, ' '), .repeats = 20}, {"scale.cu", ""}}));
    CHECK(fs::file_size(taken.intake.handins.at(0).answers.at("08").file) == sourceLimit + 1);
    CHECK(fs::file_size(taken.intake.handins.at(0).answers.at("09").file) == 0);
}

TEST_CASE("a zip with bytes changed at random gives the true answer or a notice", "[intake][archives]") {
    const std::string source = "__global__ void add() { add add add add }";
    const std::string zip = zipOf({{"hw/add.cu", source}, {"in.zip", zipOf({{"notes.txt", "n"}})}});
    std::mt19937 random(5);
    for (int round = 0; round < 200; ++round) {
        std::string damaged = zip;
        for (int i = 0; i < 3; ++i) damaged[random() % zip.size()] = static_cast<char>(random());
        const Taken taken = besideAnHonestStudent(damaged);
        const auto& answers = taken.intake.handins.at(0).answers;
        CHECK((answers.empty() ? !taken.noticesFor("ann").empty() : readFile(answers.at("08").file) == source));
        CHECK(taken.summary().ends_with("bo: 08=b"));
    }
}

TEST_CASE("an unreadable download is an error that names it", "[intake][archives]") {
    const Folder folder;
    CHECK_THROWS_WITH(Taken(folder / "gone.zip"), ContainsSubstring("gone.zip cannot be read"));
    CHECK_THROWS_WITH(Taken(folder.write("page.zip", "<html>")), ContainsSubstring("page.zip is damaged"));
}
