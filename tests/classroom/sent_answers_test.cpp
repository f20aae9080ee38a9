// Files as students send them: what is unambiguous is graded, and what is not is in doubt, with its cause.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "classroom/assignment/answer_pack.h"
#include "classroom/spelling.h"
#include "downloads.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

const std::string skeleton = programWith("addAll", " // TODO\n");
const std::string uuid = "3f2b8c1e-9a4d-4e57-b1c2-7d6e5f401234";

std::string add(const std::string& body) {
    return programWith("addAll", body);
}

std::string scale(const std::string& body) {
    return programWith("scaleAll", body);
}

std::string including(const std::string& name, const std::string& rest = "") {
    return "#include \"" + name + "\"\n" + rest;
}

/// One student's folder in a class.
Taken sent(std::vector<RawMember> files) {
    for (RawMember& file : files) file.path.insert(0, "submissions/ann/");
    return {files, true};
}

std::string doubtOf(const Taken& taken, const std::string& number = "08") {
    return taken.intake.handins.at(0).doubts.at(number);
}

std::string onBlackboard(int day, const std::string& file) {
    return "Lab_ann_attempt_2027-01-1" + std::to_string(day) + "-09-00-00_" + file;
}

} // namespace

TEST_CASE("an answer is known by a name that resembles the exercise's, or by its function", "[intake]") {
    for (const char* name :
         {"add_jdoe.cu", "jdoe_add.cu", "JaneAdd2.CU", "add copy.cu", "add - Copy (2).cu", "add.cu.txt", "add.cu.cu",
          "add.txt", "add.cpp", "add", "final.cu", "08.cu", "main.cpp", "作业.cu"}) {
        INFO(name);
        CHECK(sent({{name, add("a")}, {"notes.txt", "Hello."}}).summary() == "ann: 08=a");
    }
    CHECK(sent({{"add_jdoe.cu", "broken"}}).summary() == "ann: 08=broken");
    CHECK(sent({{"1.cu", scale("s")}, {"2.cu", add("a")}}).summary() == "ann: 08=a 09=s");
    CHECK(sent({{"add.cu", scale("s")}, {"scale.cu", add("a")}}).summary() == "ann: 08=a 09=s");
    CHECK(sent({{"scale_add.cu", scale("s")}}).summary() == "ann: 09=s");
    CHECK_THAT(sent({{"final.cu", add("a")}}).noticesFor("ann"), ContainsSubstring("final.cu was taken for add.cu"));
    CHECK(Taken({{"lab/ann/final.cu", add("a")}, {"lab/bo/mine.cu", add("b")}}, true).summary() ==
          "ann: 08=a | bo: 08=b");
}

TEST_CASE("what may be the answer but cannot be graded is in doubt, with the cause", "[intake]") {
    const auto [name, bytes, summary, cause] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"final.cu", programWith("other", "x"), "ann: 08? 09?", "which exercise it answers"},
        {"ex8.cu", programWith("other", "x"), "ann: 08?", "which exercise it answers"},
        {"both.cu", add("a") + scale("s"), "ann: 08? 09?", "several exercises"},
        {"kernel.cu", "void addAll(int n) {}", "ann: 08?", "not a whole program"},
        {"add.pdf", "%PDF-1.7", "ann: 08? 09?", "add.pdf is not a CUDA source"},
        {"add.cu", "%PDF-1.7", "ann: 08?", "add.cu is not a CUDA source"},
        {"add.cu", "{\\rtf1 void addAll}", "ann: 08?", "add.cu is not a CUDA source"},
        {"homework.docx", "PK", "ann: 08? 09?", "homework.docx is not a CUDA source"},
        {"report.txt", "My answer:\n" + add("a"), "ann: 08?", "report.txt is not a CUDA source"},
        {"where.txt", "https://example.edu/ann", "ann: 08? 09?", "where.txt is not a CUDA source"},
    }));
    INFO(name);
    const Taken taken = sent({{name, bytes}});
    CHECK(taken.summary() == summary);
    CHECK_THAT(doubtOf(taken), ContainsSubstring(cause));
    if (name != "add.cu") CHECK(sent({{name, bytes}, {"add.cu", skeleton}}).summary() == summary);
}

TEST_CASE("an unrelated file puts no absent answer in doubt", "[intake]") {
    CHECK(sent({{"notes.txt", "I ran out of time."}}).summary() == "ann:");
    CHECK(sent({{"add.cu", add("a")}, {"report.pdf", "%PDF"}, {"add_old.cu", add("o")}, {"add.png", "?"}}).summary() ==
          "ann: 08=a");
    CHECK(sent({{"exercises/08-vector-add/add.cu", add("a")}, {"exercises/10-map/map.cu", "__global__"}}).summary() ==
          "ann: 08=a");
    const std::string moodle = "Ann_1_assignsubmission_";
    const auto withText = [&](const std::string& text) {
        return Taken({{moodle + "file/add.cu", add("a")}, {moodle + "onlinetext/onlinetext.html", text}}, true)
            .summary();
    };
    CHECK(withText("<p>Thank you.</p>") == "Ann_1: 08=a");
    CHECK(withText("<p>void scaleAll(int n) {<br>}</p>") == "Ann_1: 08=a 09?");
    CHECK(withText("<p>The other: https://example.edu/ann</p>") == "Ann_1: 08=a 09?");
}

TEST_CASE("an edited copy beats the skeleton, and two that differ tie", "[intake]") {
    std::string wide;
    for (const char c : skeleton) wide += {c, '\0'};
    for (const std::string& untouched : {skeleton, wide, "// Ann Lee\r\n" + skeleton, std::string()}) {
        for (const char* copy : {"add copy.cu", "add (1).cu", "final.cu", "mine/add.cu"}) {
            CHECK(sent({{"add.cu", untouched}, {copy, add("a")}}).summary() == "ann: 08=a");
        }
    }
    CHECK(sent({{"add.cu", skeleton}, {"add copy.cu", skeleton}}).summary() == "ann: 08=// TODO");
    CHECK(sent({{"add_v1.cu", add("a")}, {"add_v2.cu", replaceAll(add("a"), "\n", "\r\n")}}).summary() == "ann: 08=a");

    const Taken tie = sent({{"add.cu", skeleton}, {"add (1).cu", add("1")}, {"add_final.cu", add("2")}});
    CHECK_THAT(doubtOf(tie), ContainsSubstring("add (1).cu, ") && ContainsSubstring("add_final.cu"));
    CHECK(sent({{"old/add.cu", add("1")}, {"add_final.cu", add("2")}}).summary() == "ann: 08?");
    const std::string twins =
        zipOf({{"a/add.cu", including("k.h")}, {"a/k.h", "1"}, {"b/add.cu", including("k.h")}, {"b/k.h", "2"}});
    CHECK(Taken({{"ann_401_9001_lab.zip", twins}}, true).summary() == "ann_401: 08? 09?");
}

TEST_CASE("a Canvas resubmission loses nothing", "[intake]") {
    const RawMember again = {"ann_401_9100_add-" + uuid + ".cu", "new"};
    const Taken alone({again}, true);
    CHECK(alone.summary() == "ann_401: 08=new 09?");
    CHECK_THAT(doubtOf(alone, "09"), ContainsSubstring("only the latest attempt") && ContainsSubstring("points = 0"));

    const std::vector<RawMember> first = {{"ann_401_9001_add.cu", "old"}, {"ann_401_9002_scale.cu", "s"}};
    const std::string both = "ann_401: 08=new 09=s";
    CHECK(Taken({first[0], first[1], again}, false).summary() == both);
    CHECK(Taken({{"submissions.zip", zipOf(first)}, {"submissions (1).zip", zipOf({again})}}, false).summary() == both);
    CHECK(Taken({{"monday.zip", zipOf(first)}, again}, false).summary() == both);
    CHECK(Taken({{"ann_401_9001_lab.zip", zipOf({{"add.cu", "old"}, {"scale.cu", "s"}})}, again}, true).summary() ==
          both);
    // These may be two attempts, or one with a draft.
    CHECK(Taken({first[0], first[1], {"ann_401_9003_add_v2.cu", add("2")}}, true).summary() == "ann_401: 08? 09=s");

    const Taken header({{"ann_401_9100_add-1.cu", including("k.cuh", including("cuda_runtime.h"))}}, true);
    const Answer& answer = header.intake.handins.at(0).answers.at("08");
    CHECK_THAT(answer.doubtAfter("k.cuh: No such file or directory"), ContainsSubstring("only the latest attempt"));
    CHECK(answer.doubtAfter("expected a \";\"").empty());
}

TEST_CASE("Blackboard's attempts lose nothing", "[intake]") {
    CHECK_THAT(doubtOf(Taken({{onBlackboard(2, "add.cu"), "a"}}, true), "09"), ContainsSubstring("all attempts"));
    const auto after = [](const std::string& name, const std::string& bytes) {
        return Taken({{onBlackboard(1, "add.cu"), including("k.h")},
                      {onBlackboard(1, "k.h"), "1"},
                      {onBlackboard(2, name), bytes}},
                     true);
    };
    CHECK(after("final.cu", add("new")).summary() == "ann: 08=new");
    CHECK(after("add.cu", skeleton).filesBeside("08") == "add.cu=" + including("k.h") + " k.h=1");
    CHECK(after("add.cu", including("k.h", "new")).filesBeside("08") == "add.cu=" + including("k.h", "new") + " k.h=1");
    CHECK(after("lab.zip", "damaged").summary() == "ann: 08? 09?");
    CHECK(
        after("other.zip", zipOf({{"scale.cu", including("k.h")}, {"k.h", "2"}})).filesBeside("08").ends_with("k.h=1"));

    const Taken corrected = after("k.h", "2");
    CHECK(corrected.filesBeside("08").ends_with("k.h=2"));
    CHECK((corrected.intake.handins[0].answers.at("08").submitted->clock == parseMoment("2027-01-12 09:00")->clock));
}

TEST_CASE("what an answer includes comes along, wherever it lay", "[intake]") {
    const std::string main = including("parts/kernel.cu", "int main() {}\n");
    const std::string kernel = including("../two.inc", "void addAll(int n) {}\n");
    const Taken nested =
        sent({{"main.cu", main}, {"parts/kernel.cu", kernel}, {"two.inc", "\xFF\xFE" + std::string{'2', 0}}});
    CHECK(nested.filesBeside("08") == "add.cu=" + main + " parts/kernel.cu=" + kernel + " two.inc=2");
    CHECK(nested.intake.handins[0].doubts.empty());
    CHECK(sent({{"main.cu", including("add.cu", "int main() {}")}, {"add.cu", "void addAll() {}"}}).filesBeside("08") ==
          "add.cu=" + including("elsewhere-1/add.cu", "int main() {}") + " elsewhere-1/add.cu=void addAll() {}");

    const Taken flat({{"ann_401_9001_add.cu", main}, {"ann_401_9002_Kernel-" + uuid + ".cu", "k"}}, true);
    CHECK(flat.filesBeside("08") == "add.cu=" + main + " parts/kernel.cu=k");
    CHECK(sent({{"a/add.cu", including("..\\all\\k.h")}, {"all/k.h", "k"}}).filesBeside("08") ==
          "add.cu=" + including("elsewhere-1/k.h") + " elsewhere-1/k.h=k");
    CHECK(sent({{"add.cu", including("k", including("k/k"))}, {"k", "k"}}).filesBeside("08").ends_with(" k=k"));
    CHECK(sent({{"add.cu", "// " + including("old.cu", "x")}, {"old.cu", "o"}}).filesBeside("08").ends_with("x"));
}

TEST_CASE("no include replaces the course's headers, or passes the bounds unnoticed", "[intake]") {
    CHECK(sent({{"add.cu", including("common/check.h")}, {"common/check.h", "forged"}, {"check.h", "forged"}})
              .filesBeside("08") == "add.cu=" + including("check.h"));

    std::vector<RawMember> chain = {{"add.cu", including("0.inc")}};
    for (int i = 0; i < 33; ++i)
        chain.push_back({std::to_string(i) + ".inc", including(std::to_string(i + 1) + ".inc")});
    CHECK_THAT(doubtOf(sent(chain)), ContainsSubstring("more than 32 files"));
    CHECK_THAT(doubtOf(sent({{"add.cu", including("k.h")}, {"k.h", std::string(2 << 20, ' ')}})),
               ContainsSubstring("larger than 1 MiB"));
}

TEST_CASE("make submit packs what the answer includes, and intake stages all of it", "[intake]") {
    const Folder checkout;
    fs::copy(twoExercises().exercises[0].unit.root, checkout.path(), fs::copy_options::recursive);
    checkout.write("exercises/08-vector-add/add.cu", including("parts/kernel.cu", including("mine.h")));
    checkout.write("exercises/08-vector-add/parts/kernel.cu", including("../../shared.cuh"));
    checkout.write("exercises/shared.cuh", including("../common/check.h"));
    checkout.write("common/mine.h", "m");
    const AnswerPack pack = packAnswers({{checkout.path(), "08-vector-add"}}, checkout.path());
    CHECK(pack.warnings.empty());

    std::vector<RawMember> members;
    members.reserve(pack.members.size());
    for (const ZipMember& member : pack.members) members.push_back({member.path, member.bytes});
    CHECK(Taken({{"ann.zip", zipOf(members)}}, true).filesBeside("08") ==
          "add.cu=" + including("parts/kernel.cu", including("elsewhere-1/mine.h")) + " elsewhere-1/mine.h=m " +
              "elsewhere-1/shared.cuh=" + including("check.h") +
              " parts/kernel.cu=" + including("../elsewhere-1/shared.cuh"));
}

TEST_CASE("names fold alike whatever their case, accents and normal form", "[intake]") {
    CHECK(folded("Núñez-O’Neil, José") == "nunezoneiljose");
    CHECK(foldedWords("Zoe\u0308 STRAßE Łukasz Đặng") == std::vector<std::string>{"zoe", "strasse", "lukasz", "dang"});
    CHECK(folded("ΟΔΥΣΣΈΑΣ") == folded("οδυσσεας"));
    CHECK(folded("Семён") == folded("СЕМЕН"));
    CHECK(folded("김") == folded("\u1100\u1175\u11B7"));
    CHECK(folded("राम") != folded("रमा"));
    CHECK(decoded("\x80\xFC", "CP1252") == "€ü");
    CHECK(asUtf8("ü", "CP1252") == "ü");
}
