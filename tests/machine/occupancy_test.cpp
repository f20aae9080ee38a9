#include "simulator/device/occupancy.h"

#include <catch2/catch_test_macros.hpp>

namespace warpwise::testing {

TEST_CASE("Occupancy is what an H100 reported") {
    const device::Profile& h100 = *device::profileNamed("H100");
    constexpr std::array threads = {32, 96, 256, 544, 1024};
    constexpr std::array sharedBytes = {0, 7000, 40000, 232448};
    const std::map<unsigned, std::vector<unsigned>> byRegisters = {
        {12, {32, 28, 5, 1, 21, 21, 5, 1, 8, 8, 5, 1, 3, 3, 3, 1, 2, 2, 2, 1}},
        {48, {32, 28, 5, 1, 13, 13, 5, 1, 5, 5, 5, 1, 2, 2, 2, 1, 1, 1, 1, 1}},
        {127, {16, 16, 5, 1, 5, 5, 5, 1, 2, 2, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0}},
        {255, {8, 8, 5, 1, 2, 2, 2, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0}}};
    for (const auto& [registers, reported] : byRegisters) {
        std::vector<unsigned> computed;
        for (const int size : threads) {
            for (const int bytes : sharedBytes)
                computed.push_back(blocksPerMultiprocessor(h100, registers, size, bytes));
        }
        CHECK(computed == reported);
    }
    CHECK(largestBlock(h100, 48) == 1024);
    CHECK(largestBlock(h100, 127) == 512);
    CHECK(largestBlock(h100, 255) == 256);
}

TEST_CASE("A kernel's resources are read from ptxas, and are not a device function's") {
    const device::ResourcesByKernel read = device::readResources(
        "ptxas info    : Compiling entry function '_Z1av' for 'sm_75'\n"
        "ptxas info    : Function properties for _Z1av\n"
        "    400 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
        "ptxas info    : Used 127 registers, used 1 barriers, 4096 bytes smem, 372 bytes cmem[0]\n"
        "ptxas info    : Function properties for _Z6helperv\n"
        "    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
        "ptxas info    : Compiling entry function 'b' for 'sm_75'\n"
        "ptxas info    : Used 4 registers\n");
    CHECK(read.at("_Z6helperv").stackBytes == 8);
    CHECK(read.at("_Z1av").registers == 127);
    CHECK(read.at("_Z1av").stackBytes == 400);
    CHECK(read.at("_Z1av").staticSharedBytes == 4096);
    CHECK(read.at("b").registers == 4);
}

} // namespace warpwise::testing
