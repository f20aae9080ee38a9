// What the environment asks of the simulator. docs/simulator-protocol.md describes each variable.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace warpwise::engine {

struct Settings {
    std::string logPath = variable("WARPWISE_LOG");
    std::string ptxPath = variable("WARPWISE_PTX");
    bool countsCosts = variable("WARPWISE_COST") == "1";
    bool tampers = variable("WARPWISE_TAMPER") == "1";
    bool traces = variable("WARPWISE_TRACE") == "1";
    double stepScale = std::strtod(variable("WARPWISE_STEP_SCALE", "1").c_str(), nullptr);
    uint64_t mostSteps = std::strtoull(variable("WARPWISE_MOST_STEPS", "-1").c_str(), nullptr, 10);
    uint64_t garblesCopiesFrom = std::strtoull(variable("WARPWISE_GARBLE", "-1").c_str(), nullptr, 10);
    uint64_t orderSeed = std::strtoull(variable("WARPWISE_ORDER").c_str(), nullptr, 10);

    uint64_t multiprocessors = std::strtoull(variable("WARPWISE_SMS").c_str(), nullptr, 10);
    uint64_t threadsPerMultiprocessor = std::strtoull(variable("WARPWISE_SM_THREADS").c_str(), nullptr, 10);

    uint64_t cores = std::strtoull(variable("WARPWISE_CORES", "1").c_str(), nullptr, 10);
    bool spreadsEveryLaunch = variable("WARPWISE_SPREAD") == "1";

private:
    static std::string variable(const char* name, const char* otherwise = "") {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0' ? value : otherwise;
    }
};

} // namespace warpwise::engine
