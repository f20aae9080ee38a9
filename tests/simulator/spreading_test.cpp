// A launch gives the same output, findings, counts and clock on any number of cores.
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "support/workbench.h"

namespace warpwise::testing {
namespace {

struct Result {
    std::string out;
    std::string log;
    int blocksRunByWorkers = 0;
};

fs::path buildProgram(const Folder& folder) {
    fs::create_directory_symlink(installation().build / "lib", folder / "lib");
    fs::copy_file(installation().root / "tests/simulator/spreading.cu", folder / "spreading.cu");
    const Outcome built =
        runProcess({.arguments = {installation().nvcc, "-ccbin", installation().cxx, "-std=c++17", "-arch=compute_75",
                                  "-code=compute_75", "-no-compress", "-G", "-g", "-c", "spreading.cu"},
                    .folder = folder.path()});
    INFO(built.err);
    REQUIRE(built.succeeded());
    REQUIRE(runProcess({.arguments = {installation().cxx, "spreading.o", "-Llib", "-Wl,-rpath,$ORIGIN/lib",
                                      "-lwarpwise_sim", "-o", "spreading"},
                        .folder = folder.path()})
                .succeeded());
    return folder / "spreading";
}

Result runOn(int cores, const fs::path& program, const std::string& kernel) {
    const Folder folder;
    Result result;
    result.out = runProcess({.arguments = {program, kernel},
                             .environment = {{"WARPWISE_LOG", folder / "log"},
                                             {"WARPWISE_CORES", std::to_string(cores)},
                                             {"WARPWISE_SPREAD", "1"}}})
                     .out;
    for (const std::string& line : linesOf(readFile(folder / "log"))) {
        nlohmann::json record = nlohmann::json::parse(line);
        result.blocksRunByWorkers += record.value("blocks_run_by_workers", 0);
        record.erase("blocks_run_by_workers");
        result.log += record.dump() + "\n";
    }
    return result;
}

} // namespace

TEST_CASE("Workers run the blocks that are independent, and no result depends on them") {
    struct Case {
        std::string kernel;
        bool isSpread;
        std::string logged;
    };
    const Case cases[] = {{"inPlace", true, ""},
                          {"transpose", true, ""},
                          {"bytes", true, ""},
                          {"reverse", true, ""},
                          {"halfWritten", true, "uninitialized-read"},
                          {"atomic", false, ""},
                          {"prints", false, R"("type":"print")"},
                          {"clocked", false, ""},
                          {"heap", false, ""},
                          {"movesJunk", false, "uninitialized-read"},
                          {"overruns", false, "out-of-bounds"},
                          {"faults", false, "out-of-bounds"},
                          {"lateReader", false, R"("kind":"race")"},
                          {"lateWriter", false, R"("kind":"race")"},
                          {"racesWithFirst", false, R"("kind":"race")"}};
    const Folder folder;
    const fs::path program = buildProgram(folder);
    for (const auto& [kernel, isSpread, logged] : cases) {
        const Result alone = runOn(1, program, kernel);
        INFO(kernel << "\n" << alone.log);
        CHECK(alone.blocksRunByWorkers == 0);
        CHECK(contains(alone.log, R"("kernel":")" + kernel));
        CHECK(contains(alone.log, logged));
        for (const int cores : {2, 5}) {
            const Result spread = runOn(cores, program, kernel);
            CHECK(spread.out == alone.out);
            CHECK(spread.log == alone.log);
            CHECK((spread.blocksRunByWorkers > 0) == isSpread);
        }
    }
}

} // namespace warpwise::testing
