// warpwise-probe: prints what the CUDA driver says of the first GPU, as lines of "key value". It is a process of its
// own because a broken driver can crash or hang whoever loads it.
#include <array>
#include <cstdio>

#include "trial/children/driver.h"

namespace {

struct Attribute {
    const char* key;
    int number; ///< Its CUdevice_attribute.
};

constexpr std::array<Attribute, 3> attributes{{{"major", 75}, {"minor", 76}, {"managed", 83}}};

} // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    try {
        const trial::child::Driver driver("libcuda.so.1");
        int version = 0;
        driver.call("cuDriverGetVersion", &version);
        std::printf("driver %d\n", version);

        const int device = driver.open();
        std::array<char, 256> name{};
        driver.call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
        for (const Attribute& attribute : attributes) {
            int value = 0;
            driver.call("cuDeviceGetAttribute", &value, attribute.number, device);
            std::printf("%s %d\n", attribute.key, value);
        }
        std::printf("name %s\n", name.data());
    } catch (const std::exception& error) {
        std::printf("problem %s\n", error.what());
    }
}
