// Every instruction on matrices gives the bits that an H100 gave. real_gpu.h says how to record anew.
#include "machine/matrix_cases.h"
#include "machine/real_gpu.h"

namespace warpwise::testing {
namespace {

std::string simulatedDigest(const MatrixCase& form) {
    MachineFixture bench(form.kernel());
    const machine::Region& results = bench.buffer(std::vector<uint8_t>(form.resultBytes()));
    const MachineFixture::Run run =
        bench.launch("k", form.blocks, form.threads, {&bench.buffer(form.inputBytes()), &results});
    CHECK(run.outcome.detail.empty());
    CHECK(run.findings.empty());
    return form.digest(MachineFixture::contents<uint8_t>(results));
}

} // namespace

TEST_CASE("Each instruction on matrices gives the results recorded on an H100") {
    std::map<std::string, std::string> digests = recordedIn("matrices.tsv");
    for (const MatrixCase& form : matrixCases()) {
        INFO(form.name);
        CHECK(simulatedDigest(form) == digests[form.name]);
    }
}

TEST_CASE("Each instruction on matrices gives this GPU's results", "[gpu]") {
    std::ofstream record = recordingOf("matrices.tsv");
    RealGpu gpu;
    for (const MatrixCase& form : matrixCases()) {
        INFO(form.name);
        const std::string theirs =
            form.digest(gpu.run(form.kernel(), form.blocks, form.threads, form.inputBytes(), form.resultBytes()));
        record << form.name << '\t' << theirs << '\n';
        CHECK(simulatedDigest(form) == theirs);
    }
}

} // namespace warpwise::testing
