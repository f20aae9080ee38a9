// Runs PTX on the machine directly, with no compiler and no runtime in between.
#pragma once

#include "simulator/checkers/checker.h"

namespace warpwise::testing {

class MachineFixture {
public:
    // `body` is a module without its first three lines.
    explicit MachineFixture(const std::string& body, const device::Profile& gpu = device::defaultProfile());

    template <class T>
    machine::Region& buffer(const std::vector<T>& values) {
        machine::Region& region = device_.memory.allocate(machine::Region::Kind::device, values.size() * sizeof(T));
        std::memcpy(region.data, values.data(), region.size);
        region.markWritten(0, region.size);
        return region;
    }

    template <class T>
    static std::vector<T> contents(const machine::Region& region) {
        std::vector<T> values(region.size / sizeof(T));
        std::memcpy(values.data(), region.data, region.size);
        return values;
    }

    struct Run {
        machine::Outcome outcome;
        std::vector<checkers::Finding> findings;
    };

    // Every parameter of the kernel is a pointer.
    Run launch(const std::string& kernel, uint32_t blocks, uint32_t threads,
               const std::vector<const machine::Region*>& buffers, const machine::LaunchOptions& options = {});

private:
    machine::Device device_;
    machine::Image image_;
    checkers::Time raceClock_ = 0;
};

std::string wholeModule(const std::string& body);

} // namespace warpwise::testing
