#include "machine/machine_fixture.h"

#include "simulator/isa/translate.h"

namespace warpwise::testing {

std::string wholeModule(const std::string& body) {
    return ".version 8.7\n.target sm_90a\n.address_size 64\n" + body;
}

MachineFixture::MachineFixture(const std::string& body, const device::Profile& gpu)
    : device_(gpu, machine::AddressSpace()), image_(device_, wholeModule(body), isa::translate) {}

MachineFixture::Run MachineFixture::launch(const std::string& kernel, uint32_t blocks, uint32_t threads,
                                           const std::vector<const machine::Region*>& buffers,
                                           const machine::LaunchOptions& options) {
    machine::LaunchRequest request{image_.kernel(kernel), {blocks, 1, 1}, {threads, 1, 1}, 0, {}};
    if (request.kernel == nullptr) throw std::invalid_argument("there is no kernel " + kernel);
    for (const machine::Region* region : buffers) {
        const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(region->base);
        request.arguments.insert(request.arguments.end(), bytes.begin(), bytes.end());
    }
    machine::Launch launch(device_, request, {});
    const checkers::Checkers checkers(launch, raceClock_);
    const machine::Outcome outcome = launch.run(options);
    return {outcome, checkers.findings.finish()};
}

} // namespace warpwise::testing
